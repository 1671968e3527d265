#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file sub_group{
.text = R"CL(
#line 6 "kernels/opencl/sub_group.cl"
// A sub-group is LANES work-items that exchange values. Nothing assumes lock step: every lane must
// reach each lane operation, and sub-groups may always diverge from each other.
//
// Kernels never ask for a vendor. One file of back_ends/ follows this one, and supplies:
//   OWN_LANE, OWN_SUB_GROUP    the work-item's place in its sub-group, and that one's in the group
//   lane_barrier               orders the sub-group's accesses to local memory
//   lane_global_barrier        orders those to global memory too
//   lane_shuffle               the word that lane `from` passed
//   lane_ballot                a bit for each lane that passed true
//   HAS_SHUFFLES               whether a shuffle needs no local memory
// and the operations on memory that back_ends/plain_memory.cl describes.

#define SUB_GROUPS (GROUP_SIZE / LANES)

#if LANES > 32
typedef ulong lane_mask;
#else
typedef uint lane_mask;
#endif

typedef struct {
    uint lane;
    uint id;                  // which of the group's sub-groups this is
    local value_words* slots; // one per lane or two per sub-group, whichever needs them
#if WITH_OPERATORS
    arguments_t arguments;
#endif
} sub_group_t;

// Local memory can only be declared in a kernel, so kernels that use lanes open with this.
#define DECLARE_SUB_GROUP(name)                                                                    \
    local value_words name##_slots[SUB_GROUPS > 1 ? 2 * SUB_GROUPS : LANES];                       \
    const sub_group_t name = {OWN_LANE, OWN_SUB_GROUP, name##_slots KEPT_ARGUMENTS}
)CL"};
}
