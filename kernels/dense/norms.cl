#pragma once
#include "squares.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file norms{
.needs = {squares},
.text = R"CL(
#line 8 "kernels/dense/norms.cl"
// Norms that neither overflow nor underflow on the way to a result that fits.

KERNEL void reduce_magnitudes(ulong n, CONST_VECTOR(x), uint how, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t result = ZERO;
    FOR_EACH (i, n) result = combine(sg, (reduction)how, result, from_real(magnitude(AT(x, i))));
    store_partial(sg, (reduction)how, result, partials);
}

KERNEL void sum_squares(ulong n, CONST_VECTOR(x), real_t top, real_t shift,
                        global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    real_t sums[3] = {0, 0, 0};
    FOR_EACH (i, n) add_squares(AT(x, i), top, shift, sums);
    UNROLLED for (uint c = 0; c < 3; ++c) {
        store_partial(sg, SUM, from_real(sums[c]), CHANNEL(partials, c));
    }
}
)CL"};
}
