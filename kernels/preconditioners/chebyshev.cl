#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file chebyshev{
.constants = "WIDTH",
.text = R"CL(
#line 7 "kernels/preconditioners/chebyshev.cl"
// The vector work of Chebyshev's iteration, on interleaved blocks of WIDTH vectors.

// A step of the three-term recurrence, given A x:
//     next = x + keep (x - old) + gain weights (b - A x)
// An iterate that is not given is zero.
KERNEL void chebyshev_step(ulong n, real_t keep, real_t gain,
                           global const value_t* restrict weights, CONST_VECTOR(b),
                           global const value_t* restrict a_x, global const value_t* restrict x,
                           global const value_t* old, VECTOR(next)) {
    FOR_EACH (i, n) {
        const value_t now = x ? x[i] : ZERO, before = old ? old[i] : ZERO;
        const value_t residual = AT(b, i) - (x ? a_x[i] : ZERO);
        AT(next, i) = now + keep * (now - before) + gain * multiply(weights[i / WIDTH], residual);
    }
}
)CL"};
}
