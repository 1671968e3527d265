#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file transpose{
.needs = {csr},
.constants = "HINT_STEP",
.text = R"CL(
#line 9 "kernels/operations/transpose.cl"
// Transposes a pattern whose columns are short. Atomic counters drop the entries into their columns
// in any order, and each entry then finds its place by counting those before it.
// A work-item per entry. Built with 64-bit integers as values.

typedef struct __attribute__((aligned(2 * sizeof(index_t)))) {
    index_t row, entry;
} origin_t;

// Notes the row of every HINT_STEP-th entry, for the next kernel.
INLINE void note_rows(ulong2 size, global const index_t* row_offsets, global index_t* hints) {
    FOR_EACH (i, (size.s1 + HINT_STEP - 1) / HINT_STEP)
        hints[i] = first_not_below(row_offsets, 1, size.s0, i * HINT_STEP + 1) - 1;
}

// `counts` starts as zeros. The entries are fewer than 2^31, so the low word of a count serves.
KERNEL void draw_tickets(CSR_PATTERN, global index_t* hints, global const index_t* restrict columns,
                         global index_t* counts, global uint* restrict tickets) {
    note_rows(size, row_offsets, hints);
    FOR_EACH (entry, size.s1) tickets[entry] = atomic_inc((global uint*)(counts + columns[entry]));
}

// The longest column, and the sum of the squares of all lengths.
KERNEL void survey_columns(ulong n, global const index_t* counts, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t longest = 0, squares = 0;
    FOR_EACH (column, n) {
        const value_t length = counts[column];
        longest = max(longest, length), squares += length * length;
    }
    longest = group_reduce(sg, MAXIMUM, longest);
    squares = group_reduce(sg, SUM, squares);
    if (get_local_id(0) == 0)
        partials[2 * get_group_id(0)] = longest, partials[2 * get_group_id(0) + 1] = squares;
}

// Unlike FOR_EACH_ENTRY, this moves neighbouring entries at about the same time, so that the cache
// can join their writes.
KERNEL void drop_entries(CSR_PATTERN, global const index_t* restrict hints,
                         global const index_t* restrict columns,
                         global const uint* restrict tickets, ulong2 turned_size,
                         global const index_t* restrict starts, global index_t* turned_hints,
                         global origin_t* restrict origins) {
    note_rows(turned_size, starts, turned_hints);
    FOR_EACH (entry, size.s1) {
        const index_t place = starts[columns[entry]] + tickets[entry];
        const origin_t origin = {row_of(entry, hints[entry / HINT_STEP], size.s0, row_offsets),
                                 entry};
        origins[place] = origin;
    }
}

// Keys are below 2^31, so the sign of a difference compares them, in fewer instructions.
INLINE uint count_below(local const uint* keys, int begin, int end, uint own) {
    uint4 counts = 0;
    if (end - begin >= 32) {
        NOT_UNROLLED for (const int aligned = (begin + 3) & ~3; begin < aligned; ++begin)
            counts.x += (keys[begin] - own) >> 31;
        NOT_UNROLLED for (; begin + 16 <= end; begin += 16) {
            UNROLLED for (uint j = 0; j < 4; ++j) counts +=
                (((local const uint4*)(keys + begin))[j] - own) >> 31;
        }
    }
    for (; begin < end; ++begin) counts.x += (keys[begin] - own) >> 31;
    return counts.x + counts.y + counts.z + counts.w;
}

// The pattern is the transpose's. The rows that a group's entries lie in pass through local memory.
KERNEL void order_entries(CSR_PATTERN, global const index_t* restrict hints,
                          global const origin_t* restrict origins, global index_t* restrict columns,
                          global index_t* restrict order) {
    enum { TILE = 4 * GROUP_SIZE };
    local uint span[2], keys[TILE] __attribute__((aligned(16)));
    const uint entry = min((ulong)get_global_id(0), size.s1 - 1);
    const origin_t own = origins[entry];
    const index_t row = row_of(entry, hints[entry / HINT_STEP], size.s0, row_offsets);
    const uint begin = row_offsets[row], end = row_offsets[row + 1];
    if (get_local_id(0) == 0) span[0] = begin;
    if (get_local_id(0) == GROUP_SIZE - 1) span[1] = end;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint place = begin;
    for (uint first = span[0]; first < span[1]; first += TILE) {
        UNROLLED for (uint j = 0; j < TILE; j += GROUP_SIZE) {
            const uint i = j + get_local_id(0);
            if (first + i < span[1]) keys[i] = origins[first + i].entry;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        place += count_below(keys, max((int)(begin - first), 0), min((int)(end - first), (int)TILE),
                             own.entry);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (entry == get_global_id(0)) columns[place] = own.row, order[place] = own.entry;
}
)CL"};
}
