R"CL(
#line 3 "kernels/formats/convert.cl"
// Moves entries between a matrix of any format and CSR arrays, a work-item per entry.

KERNEL void load_values(MATRIX, global value_t* restrict to) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, size, row_offsets)
        to[entry] = values[slot_at(a, open_row(a, number), entry - row_offsets[number])];
}

// The source's pattern is the matrix's or a part of it. With `to_columns`, for formats that keep a
// column beside each value, the columns are stored instead.
KERNEL void store_entries(MATRIX, ulong2 from_size, global const index_t* restrict from_offsets,
                          global const index_t* restrict from_columns,
                          global const value_t* restrict from, global index_t* to_columns) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, from_size, from_offsets) {
        const row_t row = open_row(a, number);
        const index_t begin = from_offsets[number];
        const bool is_whole = row.length == from_offsets[number + 1] - begin;
        const ulong slot =
            slot_at(a, row, is_whole ? entry - begin : find_column(a, row, from_columns[entry]));
        if (to_columns)
            to_columns[slot] = from_columns[entry];
        else
            values[slot] = from[entry];
    }
}
)CL"
