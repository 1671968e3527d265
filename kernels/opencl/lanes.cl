#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file lanes{
.text = R"CL(
#line 6 "kernels/opencl/lanes.cl"
// Shuffles of whole values, and sums and scans across a sub-group, over what a back end supplies.

// OVER_LANES stands before a loop of lane operations: copies of barriers make some compilers very
// slow. The other is for such a loop over a private array, which stays in registers only if it
// unrolls.
#if !COMPILES_BARRIERS_SLOWLY
#define OVER_LANES
#define UNROLLED_UNLESS_BARRIERS UNROLLED
#else
#define OVER_LANES NOT_UNROLLED
#define UNROLLED_UNLESS_BARRIERS NOT_UNROLLED
#endif

INLINE uint highest_lane(lane_mask lanes) {
    return 8 * sizeof(lane_mask) - 1 - clz(lanes);
}

INLINE lane_mask lanes_below(uint lane) {
    return ((lane_mask)1 << lane) - 1;
}

// Runs the body once for each lane in `lanes`, a mask that the whole sub-group agrees on.
#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (lane_mask left = (lanes), lane = 0; left != 0 && (lane = highest_lane(left), true);       \
         left ^= (lane_mask)1 << lane)

INLINE value_t lane_shuffle_value(sub_group_t sg, value_t value, uint from) {
    value_words moved = {value};
#if HAS_SHUFFLES
    UNROLLED for (uint w = 0; w < VALUE_WORDS; ++w) {
        moved.words[w] = lane_shuffle(sg, moved.words[w], from);
    }
#else
    sg.exchange->values[sg.lane] = value;
    lane_barrier(sg);
    moved.value = sg.exchange->values[from];
    lane_barrier(sg);
#endif
    return moved.value;
}

INLINE index_t lane_shuffle_index(sub_group_t sg, index_t index, uint from) {
    const uint low = lane_shuffle(sg, (uint)index, from);
    if (sizeof(index_t) == sizeof(uint)) return low;
    return (index_t)upsample(lane_shuffle(sg, (uint)((ulong)index >> 32), from), low);
}

// Gives each lane the sum over its run of `width` neighbours, a power of two.
INLINE value_t lane_sum(sub_group_t sg, value_t value, uint width) {
    OVER_LANES for (uint step = width / 2; step != 0; step /= 2) value =
        add(value, lane_shuffle_value(sg, value, sg.lane ^ step));
    return value;
}

// Gives each lane the sum of its own value and those of the `reach` lanes before it.
INLINE value_t lane_running_sum(sub_group_t sg, value_t value, uint reach) {
    OVER_LANES for (uint step = 1; step < LANES; step *= 2) {
        const value_t earlier = lane_shuffle_value(sg, value, (sg.lane - step) % LANES);
        if (step <= reach) value = add(earlier, value);
    }
    return value;
}

// Gives each lane the sum of its own count and those of all lanes before it.
INLINE index_t lane_inclusive_scan(sub_group_t sg, index_t count) {
    OVER_LANES for (uint step = 1; step < LANES; step *= 2) {
        const index_t earlier = lane_shuffle_index(sg, count, (sg.lane - step) % LANES);
        if (step <= sg.lane) count += earlier;
    }
    return count;
}

INLINE index_t lane_least(sub_group_t sg, index_t index) {
    OVER_LANES for (uint step = LANES / 2; step != 0; step /= 2) {
        index = min(index, lane_shuffle_index(sg, index, sg.lane ^ step));
    }
    return index;
}

// The sub-group's number among all sub-groups of the launch.
INLINE index_t sub_group_number(sub_group_t sg) {
    return (index_t)get_group_id(0) * SUB_GROUPS + sg.id;
}
)CL"};
}
