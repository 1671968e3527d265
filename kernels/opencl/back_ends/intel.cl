#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file intel_back_end{
.text = R"CL(
#line 6 "kernels/opencl/back_ends/intel.cl"
// The back end of cl_intel_subgroups, whose sub-groups are pinned to LANES work-items.

#undef KERNEL
#define KERNEL                                                                                     \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1), intel_reqd_sub_group_size(LANES)))
#define OWN_LANE get_sub_group_local_id()
#define OWN_SUB_GROUP get_sub_group_id()
#define HAS_SHUFFLES 1

INLINE void lane_barrier(sub_group_t sg) {
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}
INLINE void lane_global_barrier(sub_group_t sg) {
    sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
INLINE uint lane_shuffle(sub_group_t sg, uint word, uint from) {
    return intel_sub_group_shuffle(word, from);
}
INLINE lane_mask lane_ballot(sub_group_t sg, bool vote) {
    return sub_group_reduce_add((lane_mask)vote << sg.lane);
}
)CL"};
}
