#pragma once
#include "reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file hyb_reader{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/readers/hyb.cl"
// ELL and HYB. The numbers are the ELL part's width and pitch. The COO part follows it from the
// next multiple of 4, and `table` has its row offsets.

INLINE row_t open_row(matrix_t a, index_t number) {
    row_t row = {number, stored_length(a, number)};
    if (row.length > a.first_number)
        row.start = (a.first_number * a.second_number + 3) / 4 * 4 + a.table[number];
    return row;
}

INLINE ulong slot_at(matrix_t a, row_t row, index_t k) {
    return k < a.first_number ? k * a.second_number + row.number : row.start + k - a.first_number;
}

INLINE index_t column_at(matrix_t a, row_t row, index_t k) {
    return a.columns[slot_at(a, row, k)];
}
)CL"};
}
