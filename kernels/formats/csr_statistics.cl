R"CL(
#line 3 "kernels/formats/csr_statistics.cl"
// Built with 64-bit integers as values.
KERNEL void longest_row(CSR_PATTERN, global value_t* partials) {
    DECLARE_TEAM(team);
    index_t longest = 0;
    FOR_EACH (row, size.s0) longest = max(longest, row_offsets[row + 1] - row_offsets[row]);
    store_partial(team, MAXIMUM, longest, partials);
}
)CL"
