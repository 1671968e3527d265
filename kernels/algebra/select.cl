R"CL(
#line 3 "kernels/algebra/select.cl"
// Keeps some of a matrix's entries. `places` has a flag for each entry, and is then scanned.

// Keeps NaN.
KERNEL void flag_large(ulong n, global const value_t* values, real_t threshold,
                       global index_t* places) {
#if IS_INTEGER
    FOR_EACH (entry, n) places[entry] = abs(values[entry]) > (bits_t)threshold;
#else
    FOR_EACH (entry, n) places[entry] = !(magnitude(values[entry]) <= threshold);
#endif
}

KERNEL void move_flagged(NAMED_CSR(a), global const index_t* places, CSR_RESULT(c)) {
    FOR_EACH (row, a_size.s0 + 1) c_offsets[row] = places[a_offsets[row]];
    FOR_EACH (entry, a_size.s1) {
        const index_t place = places[entry];
        if (places[entry + 1] != place)
            c_columns[place] = a_columns[entry], c_values[place] = a_values[entry];
    }
}
)CL"
