#pragma once
#include "nodes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_schedule{
.needs = {trsv_nodes},
.constants = "IN_BLOCKS PATIENCE SYNC_FREE",
.text = R"CL(
#line 9 "kernels/operations/triangular/schedule.cl"
// The ways to take a triangle's tasks, which are sorted by level, with a sub-group for each.
//
// Sync-free (SYNC_FREE): a launch takes its tasks in order, and a sub-group waits for just the
// values that it needs.
//
// Sync-free with bounded waits (PATIENCE too), where no group is promised progress: after so many
// polls, a sub-group gives its task up. A second launch, of one sub-group, then resumes from the
// first such task. It never waits, since it goes in order, and it usually finds nothing to do.
//
// Narrow levels and independent blocks pass their results through local memory, in the kernels of
// tiles.cl where sub-groups may wait for each other, and else in that of batches.cl.
//
// Level scheduling (Anderson and Saad, "Solving sparse triangular linear systems on parallel
// computers", 1989): the tasks of a *phase* are independent. A level has two phases, first the
// pieces of its long rows and then its rows and joins. A launch takes one phase in many groups, or
// several in one group with barriers between them.
//
// With IN_BLOCKS, the matrix has independent diagonal blocks, which get a group each. Several
// copies of a schedule may run side by side, one for each right side.

// `launch` has the beginning and the end of a span, the groups of one right side, and a turn that
// alternates between 0 and 1. The span counts phases in level scheduling, and else tasks. With
// IN_BLOCKS it counts from each group's element of `blocks`. `phases` has the first task of each.
#define SCHEDULE ulong4 launch, global const index_t *phases, global const index_t *blocks
#define GROUPS ((uint)launch.s2)
#define TURN ((uint)launch.s3)
#define OWN_RIGHT_SIDE ((uint)get_group_id(0) / GROUPS)
#define OWN_GROUP ((uint)get_group_id(0) % GROUPS)
#define IN_SPAN(bound)                                                                             \
    ((uint)(IN_BLOCKS ? min(blocks[OWN_GROUP] + (bound), (ulong)blocks[OWN_GROUP + 1]) : (bound)))
#define SPAN_BEGIN IN_SPAN(launch.s0)
#define SPAN_END IN_SPAN(launch.s1)
#define RESUMES (PATIENCE != 0 && TURN == 1)

#if SYNC_FREE
// Tasks are handed out by atomic counters, so only running groups hold any. One counter would be a
// bottleneck, so sub-group s of every group draws from counter s, which hands out every
// SUB_GROUPS-th task. The counters lie a cache line apart, and start as all ones, so that one fill
// sets them and the sentinels.
//
// This cannot deadlock: the first unfinished task is either taken, or the next of a counter whose
// sub-groups are all free. Every running group has such a sub-group, so none may leave early.
typedef struct {
    uint tickets[2]; // a launch draws from that of its turn, and resets the other for the next
    uint given_up;   // the first such task
    uint spare[LINE_BYTES / sizeof(uint) - 3];
} task_counters_t;

// Returns the task from which the tickets count.
INLINE uint open_launch(sub_group_t sg, global task_counters_t* counters, ulong4 launch) {
    uint first = launch.s0;
    if (OWN_GROUP == 0 && sg.lane == 0) {
        atomic_xchg(&counters[sg.id].tickets[1 - TURN], UINT_MAX);
        if (RESUMES) first = min(atomic_xchg(&counters->given_up, UINT_MAX), (uint)launch.s1);
    }
    return PATIENCE != 0 ? lane_shuffle(sg, first, 0) : first;
}

INLINE uint next_ticket(sub_group_t sg, global task_counters_t* counters, ulong4 launch) {
    return (draw_ticket(sg, &counters[sg.id].tickets[TURN]) + 1) * SUB_GROUPS + sg.id;
}

#define FOR_EACH_SCHEDULED(task, counters)                                                         \
    for (uint first_task = open_launch(sg, (global task_counters_t*)(counters), launch), task;     \
         (task = first_task + next_ticket(sg, (global task_counters_t*)(counters), launch)) <      \
         (uint)launch.s1;)
#else
// The first task of a group's even share of a phase.
INLINE uint share_start(global const index_t* phase, uint group, uint groups) {
    return phase[0] + (groups == 1 ? group * (phase[1] - phase[0])
                                   : (ulong)group * (phase[1] - phase[0]) / groups);
}

#define FOR_EACH_SCHEDULED(task, counters)                                                         \
    for (uint phase = SPAN_BEGIN, last = SPAN_END, share = IN_BLOCKS ? 0 : OWN_GROUP,              \
              shares = IN_BLOCKS ? 1 : GROUPS;                                                     \
         phase < last; ++phase, barrier(CLK_GLOBAL_MEM_FENCE))                                     \
        for (uint task = share_start(phases + phase, share, shares) + sg.id,                       \
                  end = share_start(phases + phase, share + 1, shares);                            \
             task < end; task += SUB_GROUPS)
#endif

// Leaves this task to the launch that resumes, and with it all that have not been handed out.
INLINE void give_up(sub_group_t sg, uint task, global void* counters, ulong4 launch) {
#if PATIENCE != 0
    global task_counters_t* const own = counters;
    if (sg.lane == 0) {
        atomic_min(&own->given_up, task);
        atomic_xchg(&own->tickets[TURN], (uint)(launch.s1 - launch.s0));
    }
#endif
}
)CL"};
}
