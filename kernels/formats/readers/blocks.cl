#pragma once
#include "reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file blocks_reader{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/readers/blocks.cl"
// BSR and block ELL. The numbers are the side of a cell and, for block ELL, the pitch. `table` and
// `columns` are the CSR pattern of the cells. A cell at the edge may reach past the last column.

INLINE row_t open_row(matrix_t a, index_t number) {
    const index_t side = a.first_number, first = a.table[number / side];
    const index_t cells = a.table[number / side + 1] - first;
    row_t row = {number, 0, number, first};
    if (cells != 0)
        row.length =
            (cells - 1) * side + min(side, (index_t)a.cols - a.columns[first + cells - 1] * side);
    if (a.second_number == 0)
        row.start = ((ulong)first * side + (ulong)(number % side) * cells) * side;
    return row;
}

INLINE ulong slot_at(matrix_t a, row_t row, index_t k) {
    return row.start + k * max(a.second_number, (ulong)1);
}

INLINE index_t column_at(matrix_t a, row_t row, index_t k) {
    const index_t side = a.first_number;
    return a.columns[row.second_start + k / side] * side + k % side;
}
)CL"};
}
