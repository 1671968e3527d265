#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file sort{
.constants = "DIGITS",
.text = R"CL(
#line 7 "kernels/primitives/sort.cl"
// One pass of a stable radix sort, on the digit at bit `shift`. Each group takes a run of `run`
// keys. `places` has an element for each digit and group, digit by digit.

#define DIGIT_OF(key) ((uint)((key) >> shift) % DIGITS)
#define PLACE_OF(digit) places[(ulong)(digit)*get_num_groups(0) + get_group_id(0)]
#define FOR_EACH_DIGIT(digit)                                                                      \
    for (uint digit = get_local_id(0); digit < DIGITS; digit += GROUP_SIZE)

KERNEL void count_digits(ulong n, ulong run, uint shift, global const index_t* restrict keys,
                         global index_t* places) {
    local uint counts[DIGITS];
    FOR_EACH_DIGIT (digit) counts[digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong begin = get_group_id(0) * run, end = min(begin + run, n);
    for (ulong first = begin + get_local_id(0); first < end; first += 4 * GROUP_SIZE) {
        uint digit[4];
        UNROLLED for (uint j = 0; j < 4; ++j) digit[j] =
            DIGIT_OF(keys[min(first + j * GROUP_SIZE, end - 1)]);
        UNROLLED for (uint j = 0; j < 4; ++j) {
            if (first + j * GROUP_SIZE < end)
                GROUP_SIZE == 1 ? ++counts[digit[j]] : atomic_inc(counts + digit[j]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_DIGIT (digit) PLACE_OF(digit) = counts[digit];
}

// `places` has been scanned. Without `order`, the keys' own positions travel with them.
#define MOVE_PARAMETERS                                                                            \
    ulong n, ulong run, uint shift, global const index_t *restrict keys,                           \
        global const index_t *places, global const index_t *restrict order,                        \
        global index_t *restrict moved_keys, global index_t *restrict moved_order

#if GROUP_SIZE == 1

KERNEL void move_by_digit(MOVE_PARAMETERS) {
    index_t next[DIGITS];
    FOR_EACH_DIGIT (digit) next[digit] = PLACE_OF(digit);
    for (ulong i = get_group_id(0) * run; i < min((get_group_id(0) + 1) * run, n); ++i) {
        const index_t place = next[DIGIT_OF(keys[i])]++;
        moved_keys[place] = keys[i], moved_order[place] = order ? order[i] : i;
    }
}

#else

typedef union {
    lane_mask lanes;
    uint words[sizeof(lane_mask) / sizeof(uint)];
} lane_set;

// How many of the sub-group's keys with this digit came before. `holders` is empty before and
// after.
INLINE uint rank_in_sub_group(sub_group_t sg, local uint* count, local lane_set* holders) {
    atomic_or(holders->words + sg.lane / 32, 1U << sg.lane % 32);
    lane_barrier(sg);
    const lane_mask peers = holders->lanes;
    const uint rank = *count + popcount(peers & lanes_below(sg.lane));
    lane_barrier(sg);
    if (highest_lane(peers) == sg.lane) *count = rank + 1, holders->lanes = 0;
    lane_barrier(sg);
    return rank;
}

// Scattered writes are slow, so a group sorts a tile in local memory and then writes it in runs.
KERNEL void move_by_digit(MOVE_PARAMETERS) {
    enum { EACH = 32 / sizeof(index_t), TILE = EACH * GROUP_SIZE };
    DECLARE_SUB_GROUP(sg);
    local index_t tile_keys[TILE], tile_order[TILE], next[DIGITS];
    local uint counts[SUB_GROUPS][DIGITS], totals[DIGITS], starts[DIGITS];
    local lane_set holders[SUB_GROUPS][DIGITS];
    FOR_EACH_DIGIT (digit) next[digit] = PLACE_OF(digit), totals[digit] = 0;

    const ulong begin = get_group_id(0) * run, end = min(begin + run, n);
    for (ulong first = begin; first < end; first += TILE) {
        FOR_EACH_DIGIT (digit) {
            next[digit] += totals[digit];
            for (uint t = 0; t < SUB_GROUPS; ++t) counts[t][digit] = holders[t][digit].lanes = 0;
        }
        index_t key[EACH], origin[EACH];
        uint rank[EACH];
        UNROLLED for (uint j = 0; j < EACH; ++j) { // places past the end sort last
            const ulong i = first + (sg.id * EACH + j) * LANES + sg.lane;
            key[j] = i < end ? keys[i] : (index_t)(DIGITS - 1) << shift;
            origin[j] = order ? order[min(i, end - 1)] : i;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_UNLESS_BARRIERS for (uint j = 0; j < EACH; ++j) {
            const uint digit = DIGIT_OF(key[j]);
            rank[j] = rank_in_sub_group(sg, &counts[sg.id][digit], &holders[sg.id][digit]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_DIGIT (digit) {
            uint total = 0;
            for (uint t = 0; t < SUB_GROUPS; ++t) {
                const uint count = counts[t][digit];
                counts[t][digit] = total, total += count;
            }
            totals[digit] = total;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_DIGIT (digit) {
            uint start = 0;
            for (uint lower = 0; lower < DIGITS; ++lower)
                start += lower < digit ? totals[lower] : 0;
            starts[digit] = start;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED for (uint j = 0; j < EACH; ++j) {
            const uint digit = DIGIT_OF(key[j]);
            const uint place = starts[digit] + counts[sg.id][digit] + rank[j];
            tile_keys[place] = key[j], tile_order[place] = origin[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = get_local_id(0); i < min(end - first, (ulong)TILE); i += GROUP_SIZE) {
            const uint digit = DIGIT_OF(tile_keys[i]);
            const index_t place = next[digit] + i - starts[digit];
            moved_keys[place] = tile_keys[i], moved_order[place] = tile_order[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#endif
)CL"};
}
