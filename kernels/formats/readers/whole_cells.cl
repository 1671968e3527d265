#pragma once
#include "cell_rows.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file whole_cells_reader{
.needs = {cell_rows},
.text = R"CL(
#line 8 "kernels/formats/readers/whole_cells.cl"
// BSR with one cell after the other. The second number is 1 if each is column-major.

INLINE row_t open_row(matrix_t a, index_t number) {
    return open_row_of_cells(a, number);
}

INLINE ulong slot_at(matrix_t a, row_t row, index_t k) {
    const index_t side = a.first_number, i = row.number % side, j = k % side;
    return (row.second_start + k / side) * side * side +
           (a.second_number ? j * side + i : i * side + j);
}

INLINE index_t column_at(matrix_t a, row_t row, index_t k) {
    return column_in_cells(a, row, k);
}
)CL"};
}
