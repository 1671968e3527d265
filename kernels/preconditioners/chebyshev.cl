#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file chebyshev{
.text = R"CL(
#line 6 "kernels/preconditioners/chebyshev.cl"
// The vector work of Chebyshev's iteration.

// A step of the three-term recurrence, given A x:
//     next = x + keep (x - old) + gain weights (b - A x)
// An iterate that is not given is zero. `next` may be `old`, or b.
KERNEL void chebyshev_step(ulong n, real_t keep, real_t gain,
                           global const value_t* restrict weights, CONST_VECTOR(b),
                           global const value_t* restrict a_x, global const value_t* restrict x,
                           global const value_t* old, VECTOR(next)) {
    FOR_EACH (i, n) {
        const value_t now = x ? x[i] : ZERO, before = old && keep != 0 ? old[i] : ZERO;
        const value_t residual = AT(b, i) - (x ? a_x[i] : ZERO);
        AT(next, i) = now + keep * (now - before) + gain * multiply(weights[i], residual);
    }
}

// Numbers between -1 and 1 without a pattern, over the root of each row's inverse diagonal.
KERNEL void lanczos_start(ulong n, global const value_t* inverses, global value_t* start) {
    FOR_EACH (i, n) {
        uint bits = ((uint)i + 1) * 2654435761U;
        bits = (bits ^ bits >> 15) * 2246822519U;
        start[i] = from_real((int)(bits ^ bits >> 13) * 0x1p-31f * rsqrt(magnitude(inverses[i])));
    }
}
)CL"};
}
