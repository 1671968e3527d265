#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file portable_back_end{
.text = R"CL(
#line 6 "kernels/opencl/back_ends/portable.cl"
// The back end of any device: a sub-group is the whole work-group, and its lanes exchange values
// through local memory. On a CPU it is a single work-item.

#define OWN_LANE ((uint)get_local_id(0) % LANES)
#define OWN_SUB_GROUP ((uint)get_local_id(0) / LANES)
#define HAS_SHUFFLES (LANES == 1)

#if LANES == 1

INLINE void lane_barrier(sub_group_t sg) {}
INLINE void lane_global_barrier(sub_group_t sg) {}
INLINE uint lane_shuffle(sub_group_t sg, uint word, uint from) {
    return word;
}
INLINE lane_mask lane_ballot(sub_group_t sg, bool vote) {
    return vote;
}

#else

INLINE void lane_barrier(sub_group_t sg) {
    barrier(CLK_LOCAL_MEM_FENCE);
}
INLINE void lane_global_barrier(sub_group_t sg) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
INLINE uint lane_shuffle(sub_group_t sg, uint word, uint from) {
    sg.slots[sg.lane].words[0] = word;
    lane_barrier(sg);
    const uint result = sg.slots[from].words[0];
    lane_barrier(sg);
    return result;
}
INLINE lane_mask lane_ballot(sub_group_t sg, bool vote) {
    sg.slots[sg.lane].words[0] = vote;
    lane_barrier(sg);
    lane_mask result = 0;
    for (uint lane = 0; lane < LANES; ++lane) result |= (lane_mask)sg.slots[lane].words[0] << lane;
    lane_barrier(sg);
    return result;
}

#endif
)CL"};
}
