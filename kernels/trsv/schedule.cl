R"CL(
#line 3 "kernels/trsv/schedule.cl"
// The two ways to take a triangle's tasks in order, a team for each.
//
// With WAITS, one launch takes them all, and a team waits for the values that it needs. Without, a
// launch takes one phase in many groups, or several in one group, or in each group a block's.
// Several copies of a schedule may run side by side, each in `groups` groups.

// `span` counts tasks with WAITS, and else phases. `phases` and `blocks` hold where each starts.
#define SCHEDULE                                                                                   \
    ulong2 span, uint groups, global const index_t *phases, global const index_t *blocks
#define OWN_COPY ((uint)get_group_id(0) / groups)
#define OWN_GROUP ((uint)get_group_id(0) % groups)

#if WAITS && IN_ONE_GROUP
#define FOR_EACH_TURN(task, tickets)                                                               \
    for (uint task = team.in_group; task < (uint)span.s1; task += TEAMS_PER_GROUP)
#elif WAITS
// One counter would be the limit, so each of a group's teams has its own, a cache line from the
// next. They start as all ones.
#define FOR_EACH_TURN(task, tickets)                                                               \
    for (uint task;                                                                                \
         (task = (draw_ticket(team, (tickets) + team.in_group * (LINE_BYTES / 4)) + 1) *           \
                     TEAMS_PER_GROUP +                                                             \
                 team.in_group) < (uint)span.s1;)
#else
INLINE uint share_start(global const index_t* phase, uint group, uint groups) {
    return phase[0] + (groups == 1 ? group * (phase[1] - phase[0])
                                   : (ulong)group * (phase[1] - phase[0]) / groups);
}

#define FOR_EACH_TURN(task, tickets)                                                               \
    for (uint phase = blocks ? blocks[OWN_GROUP] : span.s0,                                        \
              last = blocks ? blocks[OWN_GROUP + 1] : span.s1, share = blocks ? 0 : OWN_GROUP,     \
              shares = blocks ? 1 : groups;                                                        \
         phase < last; ++phase, barrier(CLK_GLOBAL_MEM_FENCE))                                     \
        for (uint task = share_start(phases + phase, share, shares) + team.in_group,               \
                  end = share_start(phases + phase, share + 1, shares);                            \
             task < end; task += TEAMS_PER_GROUP)
#endif
)CL"
