#pragma once
#include "readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file convert{
.needs = {reader},
.constants = "ABREAST",
.text = R"CL(
#line 9 "kernels/formats/convert.cl"
// Moves values between a matrix of any format and CSR order. Writes that fill only part of a cache
// line are slow, so neighbouring work-items write neighbouring slots.
//
// Writes that fill only part of a cache line make a refresh three to eight times as slow on the
// H100, so ELL and its kin are filled with a work-item per row.

// A work-item per entry.
KERNEL void load_values(MATRIX, global value_t* restrict to) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, size, row_offsets)
        to[entry] = values[slot_at(a, open_row(a, number), entry - row_offsets[number])];
}

#if ABREAST

// A work-item per row stores its first `most` entries, STEPS at a time while their cache lines are
// at hand. `order`, if given, has the row at each place.
KERNEL void store_values(MATRIX, global const value_t* restrict from, global const index_t* order,
                         ulong most) {
    DECLARE_MATRIX(a);
    enum { STEPS = 16 };
    FOR_EACH (place, size.s0) {
        const row_t row = open_row(a, order ? order[place] : place);
        const index_t begin = row_offsets[row.number], length = min((ulong)row.length, most);
        NOT_UNROLLED for (index_t first = 0; first < length; first += STEPS) {
            value_t value[STEPS];
            UNROLLED for (uint j = 0; j < STEPS; ++j) value[j] =
                from[begin + min(first + j, length - 1)];
            UNROLLED for (uint j = 0; j < STEPS; ++j) {
                if (first + j < length) values[slot_at(a, row, first + j)] = value[j];
            }
        }
    }
}

#else

// A work-item per entry.
KERNEL void store_values(MATRIX, global const value_t* restrict from) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, size, row_offsets)
        values[slot_at(a, open_row(a, number), entry - row_offsets[number])] = from[entry];
}

#endif
)CL"};
}
