R"CL(
#line 3 "kernels/trsv/schedule.cl"
// The two ways to take a triangle's tasks in order, a team for each.
//
// With WAITS, one launch takes them all, and a team waits for the values that it needs. Without, a
// launch takes one phase in many groups, or several in one group. Either way, independent blocks
// get a group each. Several copies of a schedule may run side by side, each in `groups` groups.

// The `span` counts tasks with WAITS, and else phases; IN_BLOCKS, `blocks` has one for each group.
// `phases` holds the first task of each.
#define SCHEDULE                                                                                   \
    ulong2 span, uint groups, global const index_t *phases, global const index_t *blocks
#define OWN_COPY ((uint)get_group_id(0) / groups)
#define OWN_GROUP ((uint)get_group_id(0) % groups)
#define FIRST_TURN ((uint)(IN_BLOCKS ? blocks[OWN_GROUP] : WAITS ? 0 : span.s0))
#define END_OF_TURNS ((uint)(IN_BLOCKS ? blocks[OWN_GROUP + 1] : span.s1))

#if WAITS && IN_ONE_GROUP
#define FOR_EACH_TURN(task, tickets)                                                               \
    for (uint task = FIRST_TURN + team.in_group, end = END_OF_TURNS; task < end;                   \
         task += TEAMS_PER_GROUP)
#elif WAITS
// One counter would be the limit, so each of a group's teams has its own, a cache line from the
// next. They start as all ones. The first unfinished task is either taken, or the next of a counter
// whose teams are all free. Every running group has such a team, so none may leave early.
INLINE uint next_task(team_t team, global uint* tickets) {
    const uint ticket = draw_ticket(team, tickets + team.in_group * LINE_BYTES / sizeof(uint)) + 1;
    return ticket * TEAMS_PER_GROUP + team.in_group;
}

#define FOR_EACH_TURN(task, tickets)                                                               \
    for (uint task; (task = next_task(team, tickets)) < (uint)span.s1;)
#else
INLINE uint share_start(global const index_t* phase, uint group, uint groups) {
    return phase[0] + (groups == 1 ? group * (phase[1] - phase[0])
                                   : (ulong)group * (phase[1] - phase[0]) / groups);
}

#define FOR_EACH_TURN(task, tickets)                                                               \
    for (uint phase = FIRST_TURN, last = END_OF_TURNS, share = IN_BLOCKS ? 0 : OWN_GROUP,          \
              shares = IN_BLOCKS ? 1 : groups;                                                     \
         phase < last; ++phase, barrier(CLK_GLOBAL_MEM_FENCE))                                     \
        for (uint task = share_start(phases + phase, share, shares) + team.in_group,               \
                  end = share_start(phases + phase, share + 1, shares);                            \
             task < end; task += TEAMS_PER_GROUP)
#endif
)CL"
