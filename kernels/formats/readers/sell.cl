#pragma once
#include "reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file sell_reader{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/readers/sell.cl"
// SELL. The first number is the height of a slice, `table` has the sum of the widths before each
// slice, and `second_table`, if the rows are sorted, each row's place.

INLINE row_t open_row(matrix_t a, index_t number) {
    const index_t place = a.second_table ? a.second_table[number] : number;
    const index_t height = a.first_number;
    const row_t row = {number, stored_length(a, number),
                       (ulong)a.table[place / height] * height + place % height};
    return row;
}

INLINE ulong slot_at(matrix_t a, row_t row, index_t k) {
    return row.start + k * a.first_number;
}

INLINE index_t column_at(matrix_t a, row_t row, index_t k) {
    return a.columns[slot_at(a, row, k)];
}
)CL"};
}
