#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file squares{
.text = R"CL(
#line 6 "kernels/dense/squares.cl"
// Sums of squares that neither overflow nor underflow.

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
)CL"};
}
