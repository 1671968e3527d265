#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file direct_scaled{
.text = R"CL(
#line 6 "kernels/direct/scaled.cl"
// Rows and columns are scaled by powers of two, which rounds nothing.

#define SCALES global const int *row_exponents, global const int *column_exponents
#define SCALED(a, row, column) ldexp(a, row_exponents[row] + column_exponents[column])
)CL"};
}
