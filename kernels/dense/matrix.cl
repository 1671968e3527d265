#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file dense_matrix{
.text = R"CL(
#line 6 "kernels/dense/matrix.cl"
// Element-wise operations on dense sub-matrices: `n` elements in lines (rows or columns) of
// `width`. A view holds the offset of the first element and the distance between lines, and a step
// is the distance within one.

#define LINES(a) VECTOR(a), ulong a##_step
#define CONST_LINES(a) CONST_VECTOR(a), ulong a##_step
#define IN_LINES(a, i, width) a[a##_view.s0 + (i) / (width)*a##_view.s1 + (i) % (width)*a##_step]

KERNEL void copy_lines(ulong n, ulong width, CONST_LINES(a), LINES(b)) {
    FOR_EACH (i, n) IN_LINES(b, i, width) = IN_LINES(a, i, width);
}

KERNEL void scale_lines(ulong n, ulong width, value_t beta, LINES(a)) {
    FOR_EACH (i, n)
        IN_LINES(a, i, width) = is_zero(beta) ? ZERO : multiply(beta, IN_LINES(a, i, width));
}
)CL"};
}
