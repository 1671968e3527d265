#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_pieces{
.text = R"CL(
#line 6 "kernels/operations/spgemm/pieces.cl"
// Surveys the rows of C, and cuts the long ones into pieces: a work-item per row.
// Built with 64-bit integers as values.

// Writes the host's counters_t: the longest row's length, and the number of entries, which a scan
// has left in `scanned`.
KERNEL void survey_rows(ulong n, global const index_t* c_offsets, global const value_t* scanned,
                        global uint* counters) {
    DECLARE_SUB_GROUP(sg);
    value_t longest = 0;
    FOR_EACH (row, n) longest = max(longest, (value_t)(c_offsets[row + 1] - c_offsets[row]));
    longest = group_reduce(sg, MAXIMUM, longest);
    if (get_local_id(0) == 0) atomic_max(counters, (uint)min(longest, (value_t)UINT_MAX));
    if (get_global_id(0) == 0) ((global value_t*)counters)[1] = *CHANNEL(scanned, 1);
}

// A piece is three indices: its row, its first entry and its length.
//
// Only rows whose length in A is within `a_lengths` are listed. Each gets at most `most` pieces,
// and where that limit binds, they exceed `accumulator_size`.
KERNEL void list_pieces(ulong n, global const index_t* a_offsets, global const index_t* c_offsets,
                        ulong accumulator_size, ulong2 a_lengths, ulong most, global uint* count,
                        global index_t* pieces) {
    FOR_EACH (row, n) {
        index_t begin = c_offsets[row], length = c_offsets[row + 1] - begin;
        if (length <= accumulator_size) continue;
        const index_t a_length = a_offsets[row + 1] - a_offsets[row];
        if (a_length < a_lengths.s0 || a_length >= a_lengths.s1) continue;
        uint left = min((length + accumulator_size - 1) / accumulator_size, most);
        for (global index_t* piece = pieces + 3 * (ulong)atomic_add(count, left); left != 0;
             --left, piece += 3) {
            const index_t share = length / left;
            piece[0] = row, piece[1] = begin, piece[2] = share;
            begin += share, length -= share;
        }
    }
}
)CL"};
}
