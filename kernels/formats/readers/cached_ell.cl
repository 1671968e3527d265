#pragma once
#include "reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cached_ell_reader{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/readers/cached_ell.cl"
// Cached ELL. The first number is the rows of a block, a power of two. `table` has where each
// block's values, column list and codes start, as three runs of `second_number` offsets.
// `columns` holds the lists, and `second_table` the 16-bit codes, four steps of a row together.

INLINE row_t open_row(matrix_t a, index_t number) {
    const index_t block = number >> (63 - clz(a.first_number));
    const row_t row = {number, stored_length(a, number),
                       a.table[block] * a.first_number + (number & (a.first_number - 1)), block};
    return row;
}

INLINE ulong slot_at(matrix_t a, row_t row, index_t k) {
    return row.start + k * a.first_number;
}

INLINE ulong code_slot_at(matrix_t a, row_t row, index_t k) {
    const ulong four = a.table[2 * a.second_number + row.second_start] + k / 4;
    return 4 * (four * a.first_number + (row.number & (a.first_number - 1))) + k % 4;
}

INLINE index_t column_at(matrix_t a, row_t row, index_t k) {
    const ushort code = ((global const ushort*)a.second_table)[code_slot_at(a, row, k)];
    return a.columns[a.table[a.second_number + row.second_start] + code];
}
)CL"};
}
