#pragma once
#include "../../formats/readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file left_reader{
.needs = {reader},
.constants = "BOTH_BY_ROW",
.text = R"CL(
#line 9 "kernels/operations/spgemm/left_reader.cl"
// Stands between the row readers of A and B, so that one kernel can have both: it reads A through
// the first, and renames the functions of the second.

// `entry` counts in the matrix's pattern. Where entries lie in that order, all else folds away.
#define ENTRY_AT(find, a, row, entry) find(a, open_row(a, row), (entry)-a.row_offsets[row])

INLINE index_t left_column(matrix_t a, index_t row, ulong entry) {
    return BOTH_BY_ROW ? a.columns[entry] : ENTRY_AT(column_at, a, row, (index_t)entry);
}

INLINE value_t left_value(matrix_t a, index_t row, index_t entry) {
    return a.values[ENTRY_AT(slot_at, a, row, entry)];
}

#define open_row right_open_row
#define column_at right_column_at
#define slot_at right_slot_at
#define code_slot_at right_code_slot_at
)CL"};
}
