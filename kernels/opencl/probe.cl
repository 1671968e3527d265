#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file probe{
.text = R"CL(
#line 6 "kernels/opencl/probe.cl"
// Short checks of a driver and a back end. Each takes its input from `words`, and leaves its result
// there.

// One work-item counts to words[0], in a loop that no compiler can shorten. `odd` stays odd.
KERNEL void count_rounds(global uint* words) {
    if (get_global_id(0) != 0) return;
    uint rounds = 0, odd = 1;
    for (const uint n = words[0]; rounds < n && odd != n; ++rounds) odd = 3 * odd + 2;
    words[1] = rounds, words[2] = odd;
}

#define EXPECT(holds)                                                                              \
    if (!(holds)) atomic_inc(words + 1)

// Counts the wrong results of lane operations in words[1], and the work-items in words[2]. With
// words[0], the sub-groups take different numbers of rounds.
KERNEL void check_lanes(global uint* words) {
    DECLARE_SUB_GROUP(sg);
    local uint passed[GROUP_SIZE];
    const uint first = sg.id * LANES, own = first + sg.lane;
    EXPECT(sg.lane < LANES && sg.id < SUB_GROUPS);
    OVER_LANES for (uint round = 1; round < 4 + words[0] * sg.id; ++round) {
        const uint other = (5 * sg.lane + round + LANES / 2) % LANES;
        EXPECT(lane_shuffle(sg, own * round, other) == (first + other) * round);

        lane_mask votes = 0;
        for (uint lane = 0; lane < LANES; ++lane)
            votes |= (lane_mask)((first + lane + round) % 3 == 0) << lane;
        EXPECT(lane_ballot(sg, (own + round) % 3 == 0) == votes);

        EXPECT(lane_sum(sg, own, LANES) == LANES * first + LANES * (LANES - 1) / 2);

        passed[own % GROUP_SIZE] = own + round;
        lane_barrier(sg);
        EXPECT(passed[(first + other) % GROUP_SIZE] == first + other + round);
        lane_barrier(sg);
    }
    EXPECT(group_reduce(sg, SUM, own) == GROUP_SIZE * (GROUP_SIZE - 1) / 2);
    atomic_inc(words + 2);
}

// Each group draws a link of a chain from words[1], polls for it up to words[0] times, and passes
// one more to the next. The chain starts at words[2].
KERNEL void pass_along(global uint* words) {
    if (get_local_id(0) != 0) return;
    global uint* const link = words + 2 + atomic_inc(words + 1);
    uint seen = UINT_MAX;
    for (uint polls = words[0]; seen == UINT_MAX && polls != 0; --polls) seen = poll_32(link, seen);
    publish_32(link + 1, seen == UINT_MAX ? 0 : seen + 1);
}
)CL"};
}
