#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file norms{
.text = R"CL(
#line 6 "kernels/dense/norms.cl"
// Norms that neither overflow nor underflow on the way to a result that fits.

KERNEL void reduce_magnitudes(ulong n, CONST_VECTOR(x), uint how, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t result = ZERO;
    FOR_EACH (i, n) result = combine(sg, (reduction)how, result, from_real(magnitude(AT(x, i))));
    store_partial(sg, (reduction)how, result, partials);
}

// Blue's method, in one pass: small, medium and large numbers are squared and summed apart, the
// outer two shifted into the range where that is safe. Medium numbers lie in (top / shift, top).
INLINE void add_square(real_t number, real_t top, real_t shift, real_t* sums) {
    const real_t size = fabs(number);
    if (size > top) {
        const real_t shifted = size * (1 / shift);
        sums[2] += shifted * shifted;
    } else if (size < top / shift) {
        const real_t shifted = size * shift;
        sums[0] += shifted * shifted;
    } else {
        sums[1] += size * size;
    }
}

INLINE void add_squares(value_t element, real_t top, real_t shift, real_t* sums) {
    add_square(real_part(element), top, shift, sums);
    if (IS_COMPLEX) add_square(imaginary_part(element), top, shift, sums);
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
