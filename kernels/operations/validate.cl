#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file validate{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/operations/validate.cl"
// Checks a user's index arrays. Built with 64-bit integers as values. A total is 0 if all is well,
// or else the first row that is not, counted from the end.

KERNEL void find_falling_offset(ulong n, global const index_t* row_offsets,
                                global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t from_end = 0;
    FOR_EACH (row, n)
        if (row_offsets[row + 1] < row_offsets[row]) from_end = max(from_end, (value_t)(n - row));
    store_partial(sg, MAXIMUM, from_end, partials);
}

// A work-item per entry, once the offsets are known to be right.
KERNEL void find_unsorted_row(ulong n, CSR_PATTERN, global const index_t* columns,
                              global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t from_end = 0;
    index_t row = 0;
    FOR_EACH (entry, n) {
        if (entry == 0 || columns[entry - 1] < columns[entry]) continue;
        row = row_of(entry, row, size.s0, row_offsets);
        if (row_offsets[row] != entry) from_end = max(from_end, (value_t)(size.s0 - row));
    }
    store_partial(sg, MAXIMUM, from_end, partials);
}

// For a pattern that is known to be right.
KERNEL void find_diagonal_entry(ulong n, global const index_t* row_offsets,
                                global const index_t* columns, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t from_end = 0;
    FOR_EACH (row, n) {
        const index_t end = row_offsets[row + 1];
        const index_t at = first_not_below(columns, row_offsets[row], end, row);
        if (at != end && columns[at] == row) from_end = max(from_end, (value_t)(n - row));
    }
    store_partial(sg, MAXIMUM, from_end, partials);
}

// The host's ell_fault.
enum { COLUMN_OUTSIDE, ENTRY_AFTER_PADDING, UNSORTED };

INLINE bool has_fault(uint fault, index_t previous, index_t column, ulong cols) {
    if (column == NO_INDEX) return false;
    if (fault == COLUMN_OUTSIDE) return column >= cols;
    return fault == ENTRY_AFTER_PADDING ? previous == NO_INDEX : column <= previous;
}

// Looks for one kind of fault in ELL, whose `layout` has the width and the pitch. In HYB, the first
// of a row's other entries counts as its next slot.
KERNEL void find_faulty_ell_row(ulong n, uint fault, ulong cols, ulong2 layout,
                                global const index_t* columns, global const index_t* tail_offsets,
                                global const index_t* tail_columns, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t from_end = 0;
    FOR_EACH (row, n) {
        const bool has_tail = tail_offsets && tail_offsets[row] != tail_offsets[row + 1];
        index_t previous = 0;
        for (ulong k = 0; k < layout.s0 + has_tail; ++k) {
            const index_t column =
                k < layout.s0 ? columns[k * layout.s1 + row] : tail_columns[tail_offsets[row]];
            if ((k != 0 || fault == COLUMN_OUTSIDE) && has_fault(fault, previous, column, cols))
                from_end = max(from_end, (value_t)(n - row));
            previous = column;
        }
    }
    store_partial(sg, MAXIMUM, from_end, partials);
}
)CL"};
}
