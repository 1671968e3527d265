#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file scan{
.text = R"CL(
#line 6 "kernels/primitives/scan.cl"
// Replaces n counts by the sums of those before them, and stores the total after them. Built with
// 64-bit integers as values, so that a total too large for an index is seen.
// Each group takes a run of `run` counts, a multiple of 4 * GROUP_SIZE.

KERNEL void sum_runs(ulong n, ulong run, global const index_t* counts, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    const ulong begin = get_group_id(0) * run, end = min(begin + run, n);
    value_t sum = 0;
    for (ulong i = begin + get_local_id(0); i < end; i += GROUP_SIZE) sum += counts[i];
    store_partial(sg, SUM, sum, partials);
}

// Returns `*carry` plus the values of the work-items before this one, and adds all to `*carry`.
INLINE value_t group_scan(sub_group_t sg, value_t value, value_t* carry) {
    const value_t running = lane_running_sum(sg, value, sg.lane);
    if (sg.lane == LANES - 1) sg.slots[sg.id].value = running;
    barrier(CLK_LOCAL_MEM_FENCE);
    value_t before = *carry + running - value;
    for (uint t = 0; t < SUB_GROUPS; ++t) {
        if (t < sg.id) before += sg.slots[t].value;
        *carry += sg.slots[t].value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return before;
}

typedef struct __attribute__((aligned(16))) {
    index_t at[4];
} four_counts;

// The whole total goes to the start of the second channel.
KERNEL void scan_runs(ulong n, ulong run, global index_t* counts, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    const ulong begin = get_group_id(0) * run, end = min(begin + run, n);
    value_t carry = total_of(sg, SUM, partials, get_group_id(0));
    for (ulong tile = begin; tile < end; tile += 4 * GROUP_SIZE) {
        const ulong i = tile + 4 * (sg.id * LANES + sg.lane);
        four_counts own = {{0, 0, 0, 0}};
        if (i + 4 <= end)
            own = *(global const four_counts*)(counts + i);
        else UNROLLED
            for (uint j = 0; j < 3; ++j) own.at[j] = i + j < end ? counts[i + j] : 0;
        value_t before =
            group_scan(sg, (value_t)own.at[0] + own.at[1] + own.at[2] + own.at[3], &carry);
        UNROLLED for (uint j = 0; j < 4; ++j) {
            const index_t count = own.at[j];
            own.at[j] = before, before += count;
        }
        if (i + 4 <= end)
            *(global four_counts*)(counts + i) = own;
        else UNROLLED
            for (uint j = 0; j < 3; ++j)
                if (i + j < end) counts[i + j] = own.at[j];
    }
    if (get_global_id(0) + 1 == get_global_size(0)) counts[n] = *CHANNEL(partials, 1) = carry;
}
)CL"};
}
