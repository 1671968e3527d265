#pragma once
#include "cell_rows.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file blocks_reader{
.needs = {cell_rows},
.text = R"CL(
#line 8 "kernels/formats/readers/blocks.cl"
// BSR with its cells side by side, and block ELL, whose pitch is the second number.

INLINE row_t open_row(matrix_t a, index_t number) {
    row_t row = open_row_of_cells(a, number);
    const index_t side = a.first_number, first = row.second_start;
    const index_t cells = a.table[number / side + 1] - first;
    if (a.second_number == 0)
        row.start = ((ulong)first * side + (ulong)(number % side) * cells) * side;
    return row;
}

INLINE ulong slot_at(matrix_t a, row_t row, index_t k) {
    return row.start + k * max(a.second_number, (ulong)1);
}

INLINE index_t column_at(matrix_t a, row_t row, index_t k) {
    return column_in_cells(a, row, k);
}
)CL"};
}
