R"CL(
#line 3 "kernels/optimize/whole_rows.cl"
// Copies the entries of some rows to a list of their own, from `start` on, or back. The pattern is
// the list's, with empty rows for the others. A work-item per entry.
KERNEL void copy_rows(CSR_PATTERN, global const index_t* restrict all_offsets, uint back,
                      global value_t* restrict all, global value_t* restrict list, ulong start) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t place = all_offsets[row] + (entry - row_offsets[row]);
        if (back)
            all[place] = list[start + entry];
        else
            list[start + entry] = all[place];
    }
}
)CL"
