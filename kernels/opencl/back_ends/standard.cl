#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file standard_back_end{
.text = R"CL(
#line 6 "kernels/opencl/back_ends/standard.cl"
// The back end of the standard's sub-groups, with whatever a driver has beside cl_khr_subgroups:
// cl_khr_subgroup_shuffle (HAS_KHR_SHUFFLE) or Intel's, and cl_khr_subgroup_ballot.
//
// Unless their size IS_PINNED, the compiler chooses it for each kernel. A kernel that does not get
// LANES exchanges values through local memory, as on the portable back end.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if IS_PINNED
#undef KERNEL
#define KERNEL                                                                                     \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1), intel_reqd_sub_group_size(LANES)))
#define HAS_OWN_SIZE true
#else
#define HAS_OWN_SIZE (get_max_sub_group_size() == LANES && get_num_sub_groups() == SUB_GROUPS)
#endif

#define OWN_LANE (HAS_OWN_SIZE ? get_sub_group_local_id() : (uint)get_local_id(0) % LANES)
#define OWN_SUB_GROUP (HAS_OWN_SIZE ? get_sub_group_id() : (uint)get_local_id(0) / LANES)

#if LANES_MEET_AT_BARRIERS
#define LANE_BARRIER barrier
#else
#define LANE_BARRIER sub_group_barrier
#endif

INLINE void lane_barrier(sub_group_t sg) {
    LANE_BARRIER(CLK_LOCAL_MEM_FENCE);
}
INLINE void lane_global_barrier(sub_group_t sg) {
    LANE_BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

INLINE uint lane_shuffle(sub_group_t sg, uint word, uint from) {
#if HAS_KHR_SHUFFLE
    if (HAS_OWN_SIZE) return sub_group_shuffle(word, from);
#elif HAS_INTEL_SHUFFLE
    if (HAS_OWN_SIZE) return intel_sub_group_shuffle(word, from);
#endif
    return shuffle_in_memory(sg, word, from);
}

INLINE lane_mask lane_ballot(sub_group_t sg, bool vote) {
    if (!HAS_OWN_SIZE) return ballot_in_memory(sg, vote);
#if HAS_KHR_BALLOT
    const uint4 votes = sub_group_ballot(vote);
    return upsample(votes.y, votes.x) & ALL_LANES;
#else
    return sub_group_reduce_add((lane_mask)vote << sg.lane);
#endif
}
)CL"};
}
