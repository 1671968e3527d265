#pragma once
#include "readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file diagonal{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/diagonal.cl"
// A work-item per row finds the diagonal entry by bisection. One that is not stored is zero.
KERNEL void read_diagonal(ulong n, MATRIX, global value_t* diagonal) {
    DECLARE_MATRIX(a);
    FOR_EACH (number, n) {
        const row_t row = open_row(a, number);
        const index_t k = find_column(a, row, number);
        diagonal[number] = k == NO_INDEX ? ZERO : values[slot_at(a, row, k)];
    }
}
)CL"};
}
