#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file portable_back_end{
.text = R"CL(
#line 6 "kernels/opencl/back_ends/portable.cl"
// The back end of any device: lanes exchange values through local memory, between barriers of the
// whole group. On a CPU a sub-group is a single work-item.

#define OWN_LANE ((uint)get_local_id(0) % LANES)
#define OWN_SUB_GROUP ((uint)get_local_id(0) / LANES)

INLINE void lane_barrier(sub_group_t sg) {
    if (LANES > 1) barrier(CLK_LOCAL_MEM_FENCE);
}
INLINE void lane_global_barrier(sub_group_t sg) {
    if (LANES > 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
INLINE uint lane_shuffle(sub_group_t sg, uint word, uint from) {
    return LANES == 1 ? word : shuffle_in_memory(sg, word, from);
}
INLINE lane_mask lane_ballot(sub_group_t sg, bool vote) {
    return LANES == 1 ? vote : ballot_in_memory(sg, vote);
}
)CL"};
}
