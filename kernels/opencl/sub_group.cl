#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file sub_group{
.text = R"CL(
#line 6 "kernels/opencl/sub_group.cl"
// A sub-group is LANES work-items that exchange values. Nothing assumes lock step: every lane must
// reach each lane operation. So must all sub-groups of a group, unless the program's key says that
// they run apart.
//
// Kernels never ask for a vendor. One file of back_ends/ follows this one, and supplies:
//   OWN_LANE, OWN_SUB_GROUP    the work-item's place in its sub-group, and that one's in the group
//   lane_barrier               orders the sub-group's accesses to local memory
//   lane_global_barrier        orders those to global memory too
//   lane_shuffle               the word that lane `from` passed
//   lane_ballot                a bit for each lane that passed true, of up to 64
// and the operations on memory that back_ends/plain_memory.cl describes.

#define SUB_GROUPS (GROUP_SIZE / LANES)

#if LANES > 32
typedef ulong lane_mask;
#else
typedef uint lane_mask;
#endif
#define ALL_LANES (~(lane_mask)0 >> (8 * sizeof(lane_mask) - LANES) % (8 * sizeof(lane_mask)))

// Where the lanes of a sub-group meet, unless it HAS_SHUFFLES.
typedef union __attribute__((aligned(16))) {
    value_t values[LANES];
    uint words[LANES];
    lane_mask votes[8];
    uchar vote_bytes[8][sizeof(lane_mask)];
} exchange_t;

typedef struct {
    uint lane;
    uint id;                  // which of the group's sub-groups this is
    local value_words* slots; // the group's, two for each sub-group
    local exchange_t* exchange;
#if WITH_OPERATORS
    arguments_t arguments;
#endif
} sub_group_t;

// Local memory can only be declared in a kernel, so kernels that use lanes open with this.
#if HAS_SHUFFLES
#define DECLARE_EXCHANGE(name) local exchange_t* const name = 0
#else
#define DECLARE_EXCHANGE(name)                                                                     \
    local exchange_t name##s[SUB_GROUPS];                                                          \
    local exchange_t* const name = name##s + OWN_SUB_GROUP
#endif
#define DECLARE_SUB_GROUP(name)                                                                    \
    local value_words name##_slots[2 * SUB_GROUPS];                                                \
    DECLARE_EXCHANGE(name##_exchange);                                                             \
    const sub_group_t name = {OWN_LANE, OWN_SUB_GROUP, name##_slots, name##_exchange KEPT_ARGUMENTS}

INLINE void lane_barrier(sub_group_t sg);

INLINE uint shuffle_in_memory(sub_group_t sg, uint word, uint from) {
    sg.exchange->words[sg.lane] = word;
    lane_barrier(sg);
    word = sg.exchange->words[from];
    lane_barrier(sg);
    return word;
}

// Each lane writes the byte of a mask in which its bit lies. The lanes of one byte write to eight
// different masks, so that a few wide loads gather all votes.
INLINE lane_mask ballot_in_memory(sub_group_t sg, bool vote) {
    sg.exchange->vote_bytes[sg.lane % 8][sg.lane / 8] = vote << sg.lane % 8;
    lane_barrier(sg);
    lane_mask votes = 0;
    UNROLLED for (uint k = 0; k < 8; ++k) votes |= sg.exchange->votes[k];
    lane_barrier(sg);
    return votes & ALL_LANES;
}
)CL"};
}
