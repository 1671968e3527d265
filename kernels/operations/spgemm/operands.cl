#pragma once
#include "../../formats/readers/reader.cl"
#include "patterns.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_operands{
.needs = {reader, spgemm_patterns},
.constants = "BOTH_BY_ROW",
.text = R"CL(
#line 10 "kernels/operations/spgemm/operands.cl"
// How a kernel takes A and B, each in its own format. Follows B's row reader.

INLINE index_t right_column(matrix_t b, index_t row, ulong entry) {
    return BOTH_BY_ROW ? b.columns[entry] : ENTRY_AT(column_at, b, row, (index_t)entry);
}

INLINE value_t right_value(matrix_t b, index_t row, index_t entry) {
    return b.values[ENTRY_AT(slot_at, b, row, entry)];
}

// The first entry in [low, high) of B's row that lies in `column` or after it, or else `high`.
INLINE index_t first_entry_from(matrix_t b, index_t row, index_t low, index_t high,
                                index_t column) {
    if (BOTH_BY_ROW) return first_not_below(b.columns, low, high, column);
    const index_t begin = b.row_offsets[row];
    const row_t opened = open_row(b, row);
    while (low < high) {
        const index_t middle = low + (high - low) / 2;
        if (column_at(b, opened, middle - begin) < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The entries of `run`, a part of B's row, in the columns from `low` to `high`.
INLINE run_t between(matrix_t b, index_t row, run_t run, index_t low, index_t high) {
    const index_t end = run.begin + run.length;
    run.begin = first_entry_from(b, row, run.begin, end, low);
    // A galloping search, since the end is usually near.
    ulong reach = 1;
    while (reach <= end - run.begin && right_column(b, row, run.begin + reach - 1) <= high)
        reach *= 4;
    run.length = first_entry_from(b, row, run.begin + reach / 4,
                                  run.begin + min(reach - 1, (ulong)end - run.begin), high + 1) -
                 run.begin;
    return run;
}

// INDICES are an operand without its values, for the symbolic phase. Each argument adds to the cost
// of a launch, so those of other formats are left out if they can be.
#if BOTH_BY_ROW
#define INDICES(a) PATTERN(a)
#define MATRIX_OF(a, own_values)                                                                   \
    { a##_offsets, a##_columns, .values = own_values }
#else
#define INDICES(a)                                                                                 \
    PATTERN(a), ulong a##_cols, ulong2 a##_layout, global const index_t *restrict a##_table,       \
        global const index_t *restrict a##_second_table
#define MATRIX_OF(a, own_values)                                                                   \
    {                                                                                              \
        a##_offsets, a##_columns, a##_table, a##_second_table, own_values, a##_cols,               \
            a##_layout.s0, a##_layout.s1                                                           \
    }
#endif
#define OPERAND(a) INDICES(a), global const value_t* restrict a##_values

#define DECLARE_INDICES(a) const matrix_t a = MATRIX_OF(a, 0)
#define DECLARE_OPERAND(a) const matrix_t a = MATRIX_OF(a, (global value_t*)a##_values)
)CL"};
}
