#pragma once
#include "../csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file reader{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/readers/reader.cl"
// How a kernel takes a matrix of any format. The format's row reader follows this file, says what
// `layout` and the tables mean, and defines:
//   row_t open_row(a, number)     with the row's length
//   index_t column_at(a, row, k)  the column of its k-th entry; columns increase with k
//   ulong slot_at(a, row, k)      where in a.values that entry's value is

#define MATRIX                                                                                     \
    CSR_PATTERN, ulong matrix_cols, ulong2 layout, global const index_t *restrict columns,         \
        global const index_t *restrict table, global const index_t *restrict second_table,         \
        global value_t *restrict values

typedef struct {
    global const index_t *row_offsets, *columns, *table, *second_table;
    global value_t* values;
    ulong cols, first_number, second_number;
} matrix_t;

#define DECLARE_MATRIX(name)                                                                       \
    const matrix_t name = {row_offsets, columns,     table,     second_table,                      \
                           values,      matrix_cols, layout.s0, layout.s1}

typedef struct {
    index_t number, length;
    ulong start, second_start; // the reader's own
} row_t;

INLINE row_t open_row(matrix_t a, index_t number);
INLINE index_t column_at(matrix_t a, row_t row, index_t k);
INLINE ulong slot_at(matrix_t a, row_t row, index_t k);

INLINE index_t stored_length(matrix_t a, index_t number) {
    return a.row_offsets[number + 1] - a.row_offsets[number];
}

// The column of an entry of row `number` that is counted as in CSR.
INLINE index_t column_of_entry(matrix_t a, index_t number, index_t entry) {
    return column_at(a, open_row(a, number), entry - a.row_offsets[number]);
}

// The first of the row's entries in [low, high) that lies in `column` or after it, or else `high`.
INLINE index_t first_from(matrix_t a, row_t row, index_t low, index_t high, index_t column) {
    while (low < high) {
        const index_t middle = low + (high - low) / 2;
        if (column_at(a, row, middle) < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Which of the row's entries lies in `column`, or NO_INDEX.
INLINE index_t find_column(matrix_t a, row_t row, index_t column) {
    index_t low = 0, high = row.length;
    while (low < high) {
        const index_t middle = low + (high - low) / 2, found = column_at(a, row, middle);
        if (found == column) return middle;
        if (found < column)
            low = middle + 1;
        else
            high = middle;
    }
    return NO_INDEX;
}
)CL"};
}
