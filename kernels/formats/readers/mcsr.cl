#pragma once
#include "reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file mcsr_reader{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/readers/mcsr.cl"
// MCSR. `table` has the row offsets of the entries off the diagonal, the first number is how many
// those are, and the diagonal's values follow theirs.

INLINE row_t open_row(matrix_t a, index_t number) {
    const row_t row = {number, a.table[number + 1] - a.table[number] + 1, a.table[number]};
    return row;
}

INLINE ulong slot_at(matrix_t a, row_t row, index_t k) {
    if (k + 1 < row.length && a.columns[row.start + k] < row.number) return row.start + k;
    if (k > 0 && a.columns[row.start + k - 1] > row.number) return row.start + k - 1;
    return a.first_number + row.number;
}

INLINE index_t column_at(matrix_t a, row_t row, index_t k) {
    const ulong slot = slot_at(a, row, k);
    return slot < a.first_number ? a.columns[slot] : row.number;
}
)CL"};
}
