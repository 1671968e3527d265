#pragma once
#include "readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file added_zeros{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/added_zeros.cl"
// A pattern with added zeros has a *mark*, one bit, for each entry that its origin has too. There
// is always a word for the entry after the last.

// A work-item per word.
KERNEL void mark_origin(ulong n, MATRIX, global const index_t* origin_offsets,
                        global const index_t* origin_columns, global uint* marks) {
    DECLARE_MATRIX(a);
    FOR_EACH (word, n) {
        uint bits = 0;
        index_t number = 0;
        for (index_t entry = 32 * word; entry < min(32 * word + 32, size.s1); ++entry) {
            number = row_of(entry, number, size.s0, row_offsets);
            const index_t column = column_at(a, open_row(a, number), entry - row_offsets[number]);
            const index_t end = origin_offsets[number + 1];
            const index_t at = first_not_below(origin_columns, origin_offsets[number], end, column);
            if (at != end && origin_columns[at] == column) bits |= 1U << entry % 32;
        }
        marks[word] = bits;
    }
}

INLINE bool is_marked(global const uint* marks, index_t entry) {
    return marks[entry / 32] >> entry % 32 & 1;
}

// Entry i of the new pattern is entry order[i] of the old. A work-item per word.
KERNEL void reorder_marks(ulong n, ulong entries, global const index_t* order,
                          global const uint* from, global uint* to) {
    FOR_EACH (word, n) {
        uint bits = 0;
        for (index_t entry = 32 * word; entry < min(32 * word + 32, entries); ++entry)
            bits |= (uint)is_marked(from, order[entry]) << entry % 32;
        to[word] = bits;
    }
}

KERNEL void count_marks(ulong n, global const uint* marks, global index_t* counts) {
    FOR_EACH (word, n) counts[word] = popcount(marks[word]);
}

// `starts` is the scan of those counts.
INLINE index_t marks_before(global const uint* marks, global const index_t* starts, index_t entry) {
    return starts[entry / 32] + popcount(marks[entry / 32] & ((1U << entry % 32) - 1));
}

// A work-item per row and per entry.
KERNEL void list_origin(CSR_PATTERN, global const index_t* columns, global const uint* marks,
                        global const index_t* starts, global index_t* origin_offsets,
                        global index_t* origin_columns) {
    FOR_EACH (row, size.s0 + 1) origin_offsets[row] = marks_before(marks, starts, row_offsets[row]);
    FOR_EACH (entry, size.s1)
        if (is_marked(marks, entry))
            origin_columns[marks_before(marks, starts, entry)] = columns[entry];
}
)CL"};
}
