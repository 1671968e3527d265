#pragma once
#include "reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cell_rows{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/readers/cell_rows.cl"
// What the readers of cells share. The first number is the side of a cell, and `table` and
// `columns` are the CSR pattern of the cells. A cell at the edge may reach past the last column.

// `second_start` is the row's first cell.
INLINE row_t open_row_of_cells(matrix_t a, index_t number) {
    const index_t side = a.first_number, first = a.table[number / side];
    const index_t cells = a.table[number / side + 1] - first;
    row_t row = {number, 0, number, first};
    if (cells != 0)
        row.length =
            (cells - 1) * side + min(side, (index_t)a.cols - a.columns[first + cells - 1] * side);
    return row;
}

INLINE index_t column_in_cells(matrix_t a, row_t row, index_t k) {
    const index_t side = a.first_number;
    return a.columns[row.second_start + k / side] * side + k % side;
}
)CL"};
}
