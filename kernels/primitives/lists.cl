#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file lists{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/primitives/lists.cl"
// Small steps on lists of indices, a work-item per element.

// `places` is a scan of n flags.
KERNEL void list_flagged(ulong n, global const index_t* places, global index_t* list) {
    FOR_EACH (i, n)
        if (places[i + 1] != places[i]) list[places[i]] = i;
}

KERNEL void count_up(ulong n, global index_t* list) {
    FOR_EACH (i, n) list[i] = i;
}

// `flags` starts as zeros.
KERNEL void flag_listed(ulong n, global const index_t* list, global index_t* flags) {
    FOR_EACH (i, n) atomic_or((global uint*)(flags + list[i]), 1);
}

// Flags the sorted keys that equal the one before.
KERNEL void flag_repeats(ulong n, global const index_t* keys, global index_t* flags) {
    FOR_EACH (i, n) flags[i] = i != 0 && keys[i] == keys[i - 1];
}

// offsets[i] = how many of the `count` sorted keys are below i.
KERNEL void offsets_of_keys(ulong n, ulong count, global const index_t* keys,
                            global index_t* offsets) {
    FOR_EACH (i, n) offsets[i] = first_not_below(keys, 0, count, i);
}

KERNEL void rows_of_entries(CSR_PATTERN, global index_t* rows) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) rows[entry] = row;
}

// How many entries each row has beyond its first `skipped`.
KERNEL void lengths_of_rows(ulong n, global const index_t* row_offsets, ulong skipped,
                            global index_t* lengths) {
    FOR_EACH (row, n)
        lengths[row] = sub_sat((ulong)row_offsets[row + 1] - row_offsets[row], skipped);
}
)CL"};
}
