#pragma once
#include "readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cached_ell_lists{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/cached_ell.cl"
// Lists the distinct columns of each block of `height` rows: a group per block, with a hash set of
// `slots` columns, a power of two, in local memory.

#define VACANT UINT_MAX

// Returns how many distinct columns there are, or more than `most` if it gave up there. The set
// has room for `most` and one more for each work-item.
INLINE uint collect_columns(global const index_t* columns, index_t begin, index_t end,
                            local uint* set, uint slots, uint most, volatile local uint* count) {
    for (uint slot = get_local_id(0); slot < slots; slot += GROUP_SIZE) set[slot] = VACANT;
    if (get_local_id(0) == 0) *count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (index_t entry = begin + get_local_id(0); entry < end; entry += GROUP_SIZE) {
        const uint column = columns[entry];
        uint slot = mul_hi(column * 2654435761U, slots), found;
        for (uint step = 1;
             (found = atomic_cmpxchg(set + slot, VACANT, column)) != VACANT && found != column;
             ++step)
            slot = (slot + step) & (slots - 1);
        if (found == VACANT && atomic_inc(count) >= most) break;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *count;
}

#define BLOCK_ENTRIES                                                                              \
    row_offsets[get_group_id(0) * height], row_offsets[min((get_group_id(0) + 1) * height, size.s0)]

KERNEL void count_columns(CSR_PATTERN, global const index_t* from, ulong height, local uint* set,
                          uint slots, uint most, global index_t* counts, global uint* largest) {
    local uint count;
    const uint found = collect_columns(from, BLOCK_ENTRIES, set, slots, most, &count);
    if (get_local_id(0) == 0) counts[get_group_id(0)] = found, atomic_max(largest, found);
}

// A bitonic network.
INLINE void sort_set(local uint* set, uint slots) {
    for (uint run = 2; run <= slots; run *= 2)
        for (uint gap = run / 2; gap != 0; gap /= 2) {
            for (uint pair = get_local_id(0); pair < slots / 2; pair += GROUP_SIZE) {
                const uint low = 2 * pair - (pair & (gap - 1));
                const uint a = set[low], b = set[low + gap];
                if ((a > b) == ((low & run) == 0)) set[low] = b, set[low + gap] = a;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
}

// Fills the lists and the codes, whose offsets the matrix already has.
KERNEL void list_columns(MATRIX, global const index_t* from, local uint* set, uint slots,
                         global index_t* lists, global ushort4* codes) {
    DECLARE_MATRIX(a);
    local uint count;
    const ulong height = layout.s0, block = get_group_id(0);
    const uint found = collect_columns(from, BLOCK_ENTRIES, set, slots, UINT_MAX, &count);
    sort_set(set, slots);
    for (uint i = get_local_id(0); i < found; i += GROUP_SIZE)
        lists[table[layout.s1 + block] + i] = set[i];

    const index_t end_row = min((block + 1) * height, size.s0);
    for (index_t number = block * height + get_local_id(0); number < end_row;
         number += GROUP_SIZE) {
        const row_t row = open_row(a, number);
        for (index_t first = 0; first < row.length; first += 4) {
            uint column[4], code[4] = {0, 0, 0, 0};
            UNROLLED for (uint j = 0; j < 4; ++j) {
                column[j] = from[row_offsets[number] + min(first + j, row.length - 1)];
            }
            for (uint step = slots / 2; step != 0; step /= 2)
                UNROLLED for (uint j = 0; j < 4; ++j) code[j] +=
                    set[code[j] + step] <= column[j] ? step : 0;
            UNROLLED for (uint j = 0; j < 4; ++j) if (first + j >= row.length) code[j] = USHRT_MAX;
            codes[code_slot_at(a, row, first) / 4] = (ushort4)(code[0], code[1], code[2], code[3]);
        }
    }
}
)CL"};
}
