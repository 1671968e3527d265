R"CL(
#line 3 "kernels/common/lanes.cl"
// Operations across a team: LANES work-items that exchange values. Nothing assumes lock step, and
// every lane of a team must reach each operation.
//
// A team is a warp (LANES_BY_PTX), a sub-group of a pinned size (LANES_BY_SUB_GROUPS), or else the
// whole work-group, through local memory. So teams may always diverge from each other.

#define TEAMS_PER_GROUP (GROUP_SIZE / LANES)

#if LANES > 32
typedef ulong lane_mask;
#else
typedef uint lane_mask;
#endif

typedef struct {
    uint lane;
    uint in_group;            // which of the group's teams this is
    local value_words* slots; // one per lane or two per team, whichever needs them
#if WITH_OPERATORS
    arguments_t arguments;
#endif
} team_t;

#if LANES_BY_SUB_GROUPS
#undef KERNEL
#define KERNEL                                                                                     \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1), intel_reqd_sub_group_size(LANES)))
#define OWN_LANE get_sub_group_local_id()
#define OWN_TEAM get_sub_group_id()
#else
#define OWN_LANE ((uint)get_local_id(0) % LANES)
#define OWN_TEAM ((uint)get_local_id(0) / LANES)
#endif

// Local memory can only be declared in a kernel, so kernels that use lanes open with this.
#define DECLARE_TEAM(name)                                                                         \
    local value_words name##_slots[TEAMS_PER_GROUP > 1 ? 2 * TEAMS_PER_GROUP : LANES];             \
    const team_t name = {OWN_LANE, OWN_TEAM, name##_slots KEPT_ARGUMENTS}

// Each body gives:
//   lane_barrier  orders the team's local-memory accesses
//   lane_shuffle  the word that lane `from` passed
//   lane_ballot   a bit for each lane that passed true
#if LANES_BY_PTX

INLINE void lane_barrier(team_t team) {
    __asm__ volatile("bar.warp.sync -1;" : : : "memory");
}

INLINE uint lane_shuffle(team_t team, uint word, uint from) {
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(result) : "r"(word), "r"(from));
    return result;
}

INLINE lane_mask lane_ballot(team_t team, bool vote) {
    uint result;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(result)
                     : "r"((uint)vote));
    return result;
}

#elif LANES_BY_SUB_GROUPS

INLINE void lane_barrier(team_t team) {
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint lane_shuffle(team_t team, uint word, uint from) {
    return intel_sub_group_shuffle(word, from);
}

INLINE lane_mask lane_ballot(team_t team, bool vote) {
    return sub_group_reduce_add((lane_mask)vote << team.lane);
}

#elif LANES == 1

INLINE void lane_barrier(team_t team) {}

INLINE uint lane_shuffle(team_t team, uint word, uint from) {
    return word;
}

INLINE lane_mask lane_ballot(team_t team, bool vote) {
    return vote;
}

#else

INLINE void lane_barrier(team_t team) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint lane_shuffle(team_t team, uint word, uint from) {
    team.slots[team.lane].words[0] = word;
    lane_barrier(team);
    const uint result = team.slots[from].words[0];
    lane_barrier(team);
    return result;
}

INLINE lane_mask lane_ballot(team_t team, bool vote) {
    team.slots[team.lane].words[0] = vote;
    lane_barrier(team);
    lane_mask result = 0;
    for (uint lane = 0; lane < LANES; ++lane)
        result |= (lane_mask)team.slots[lane].words[0] << lane;
    lane_barrier(team);
    return result;
}

#endif

// Orders the team's global-memory accesses too.
INLINE void lane_global_barrier(team_t team) {
#if LANES_BY_PTX || LANES == 1
    lane_barrier(team);
#elif LANES_BY_SUB_GROUPS
    sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#else
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// Before a loop of lane operations. Copies of barriers make some compilers very slow.
// OVER_OWN is for such a loop over a private array, which stays in registers only if it unrolls.
#if !LANES_MEET_AT_BARRIERS
#define OVER_LANES
#define OVER_OWN UNROLLED
#else
#define OVER_LANES NOT_UNROLLED
#define OVER_OWN NOT_UNROLLED
#endif

INLINE uint highest_lane(lane_mask lanes) {
    return 8 * sizeof(lane_mask) - 1 - clz(lanes);
}

INLINE lane_mask lanes_below(uint lane) {
    return ((lane_mask)1 << lane) - 1;
}

// Runs the body once for each lane in `lanes`, a mask that the whole team agrees on.
#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (lane_mask left = (lanes), lane = 0; left != 0 && (lane = highest_lane(left), true);       \
         left ^= (lane_mask)1 << lane)

INLINE value_t lane_shuffle_value(team_t team, value_t value, uint from) {
    value_words moved = {value};
#if LANES_BY_PTX || LANES_BY_SUB_GROUPS || LANES == 1
    UNROLLED for (uint w = 0; w < VALUE_WORDS; ++w) {
        moved.words[w] = lane_shuffle(team, moved.words[w], from);
    }
#else
    team.slots[team.lane] = moved;
    lane_barrier(team);
    moved = team.slots[from];
    lane_barrier(team);
#endif
    return moved.value;
}

INLINE index_t lane_shuffle_index(team_t team, index_t index, uint from) {
    const uint low = lane_shuffle(team, (uint)index, from);
    if (sizeof(index_t) == sizeof(uint)) return low;
    return (index_t)upsample(lane_shuffle(team, (uint)((ulong)index >> 32), from), low);
}

// Gives each lane the sum over its run of `width` neighbours, a power of two.
INLINE value_t lane_sum(team_t team, value_t value, uint width) {
    OVER_LANES for (uint step = width / 2; step != 0; step /= 2) value =
        add(value, lane_shuffle_value(team, value, team.lane ^ step));
    return value;
}

// Gives each lane the sum of its own value and those of the `reach` lanes before it.
INLINE value_t lane_running_sum(team_t team, value_t value, uint reach) {
    OVER_LANES for (uint step = 1; step < LANES; step *= 2) {
        const value_t earlier = lane_shuffle_value(team, value, (team.lane - step) % LANES);
        if (step <= reach) value = add(earlier, value);
    }
    return value;
}

// Gives each lane the sum of its own count and those of all lanes before it.
INLINE index_t lane_running_count(team_t team, index_t count) {
    OVER_LANES for (uint step = 1; step < LANES; step *= 2) {
        const index_t earlier = lane_shuffle_index(team, count, (team.lane - step) % LANES);
        if (step <= team.lane) count += earlier;
    }
    return count;
}

INLINE index_t lane_least(team_t team, index_t index) {
    OVER_LANES for (uint step = LANES / 2; step != 0; step /= 2) {
        index = min(index, lane_shuffle_index(team, index, team.lane ^ step));
    }
    return index;
}

// The team's number among all teams of the launch.
INLINE index_t team_number(team_t team) {
    return (index_t)get_group_id(0) * TEAMS_PER_GROUP + team.in_group;
}
)CL"
