R"CL(
#line 3 "kernels/formats/convert.cl"
// Moves values between a matrix of any format and CSR order. Writes that fill only part of a cache
// line are slow, so neighbouring work-items write neighbouring slots.

// A work-item per entry.
KERNEL void load_values(MATRIX, global value_t* restrict to) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, size, row_offsets)
        to[entry] = values[slot_at(a, open_row(a, number), entry - row_offsets[number])];
}

// The source's pattern is the matrix's or a part of it.
#define SOURCE                                                                                     \
    ulong2 from_size, global const index_t *restrict from_offsets,                                 \
        global const index_t *restrict from_columns, global const value_t *restrict from

#if ABREAST

// A work-item per row stores its first `most` entries, STEPS at a time while their cache lines are
// at hand. `order`, if given, has the row at each place.
KERNEL void store_values(MATRIX, SOURCE, global const index_t* order, ulong most) {
    DECLARE_MATRIX(a);
    enum { STEPS = 16 };
    FOR_EACH (place, size.s0) {
        const row_t row = open_row(a, order ? order[place] : place);
        const index_t begin = from_offsets[row.number],
                      given = from_offsets[row.number + 1] - begin;
        if (given != row.length) {
            for (index_t entry = begin; entry < begin + given; ++entry)
                values[slot_at(a, row, find_column(a, row, from_columns[entry]))] = from[entry];
            continue;
        }
        const index_t length = min((ulong)given, most);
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
KERNEL void store_values(MATRIX, SOURCE) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, from_size, from_offsets) {
        const row_t row = open_row(a, number);
        const index_t begin = from_offsets[number];
        const bool is_whole = row.length == from_offsets[number + 1] - begin;
        const index_t k = is_whole ? entry - begin : find_column(a, row, from_columns[entry]);
        values[slot_at(a, row, k)] = from[entry];
    }
}

#endif
)CL"
