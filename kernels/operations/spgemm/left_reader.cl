#pragma once
#include "../../formats/readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file left_reader{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/operations/spgemm/left_reader.cl"
// Stands between the row readers of A and B, so that one kernel can have both: it reads A through
// the first, and renames the functions of the second.

// `entry` counts in the matrix's pattern. Where values lie in that order, all else folds away.
#define VALUE_AT(a, row, entry) a.values[slot_at(a, open_row(a, row), (entry)-a.row_offsets[row])]

INLINE value_t left_value(matrix_t a, index_t row, index_t entry) {
    return VALUE_AT(a, row, entry);
}

#define open_row right_open_row
#define column_at right_column_at
#define slot_at right_slot_at
#define code_slot_at right_code_slot_at
)CL"};
}
