#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file transpose_pieces{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/operations/transpose_pieces.cl"
// Transposes a pattern piece by piece. `keys` are the n columns of a piece's entries after a stable
// sort, and a work-item takes each.

// The last of each run of equal keys counts it, so no two write to one count.
KERNEL void add_run_lengths(ulong n, global const index_t* keys, global index_t* counts) {
    FOR_EACH (i, n)
        if (i + 1 == n || keys[i + 1] != keys[i])
            counts[keys[i]] += i + 1 - first_not_below(keys, 0, i, keys[i]);
}

// The piece starts at entry `first`, and `in_piece` has travelled with the keys.
KERNEL void place_piece(ulong n, CSR_PATTERN, ulong first, global const index_t* keys,
                        global const index_t* in_piece, global const index_t* next_places,
                        global index_t* columns, global index_t* order) {
    FOR_EACH (i, n) {
        const index_t entry = first + in_piece[i];
        const index_t place = next_places[keys[i]] + i - first_not_below(keys, 0, i, keys[i]);
        columns[place] = first_not_below(row_offsets, 1, size.s0, entry + 1) - 1;
        order[place] = entry;
    }
}
)CL"};
}
