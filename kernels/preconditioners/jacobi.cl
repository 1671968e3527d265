#pragma once
#include "../opencl/reciprocal.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file jacobi{
.needs = {reciprocal},
.text = R"CL(
#line 8 "kernels/preconditioners/jacobi.cl"
// Replaces each element by `weight` over it, or with `norms` over a number of that magnitude in its
// direction. One that cannot be divided by becomes zero, and the total is then 1.
KERNEL void invert_elements(ulong n, real_t weight, global const real_t* norms, global value_t* d,
                            global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    bool any_failed = false;
    FOR_EACH (i, n) {
        const value_t inverse = reciprocal(norms ? direction_of(d[i]) * norms[i] : d[i]) * weight;
        d[i] = is_usable(inverse) ? inverse : ZERO;
        any_failed |= !is_usable(inverse);
    }
    store_partial(sg, MAXIMUM, from_real(any_failed), partials);
}
)CL"};
}
