#pragma once
#include "nodes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_schedule{
.needs = {trsv_nodes},
.constants = "IN_BLOCKS IN_ONE_GROUP SYNC_FREE",
.text = R"CL(
#line 9 "kernels/operations/triangular/schedule.cl"
// The three ways to take a triangle's tasks, which are sorted by level, with a sub-group for each.
//
// Sync-free (SYNC_FREE): one launch takes all tasks in order, and a sub-group waits for just the
// values that it needs.
//
// Sync-free in one group (IN_ONE_GROUP too), for narrow levels and independent blocks: its
// sub-groups take the tasks in turn, and pass results through local memory (recent_results.cl).
//
// Level scheduling (Anderson and Saad, "Solving sparse triangular linear systems on parallel
// computers", 1989): the tasks of a *phase* are independent. A level has two phases, first the
// pieces of its long rows and then its rows and joins. A launch takes one phase in many groups, or
// several in one group with barriers between them.
//
// With IN_BLOCKS, the matrix has independent diagonal blocks, which get a group each. Several
// copies of a schedule may run side by side, one for each right side, each in `groups` groups.

// The launch covers `span`, which counts tasks if it is sync-free, and else phases. With IN_BLOCKS,
// `blocks` has the bounds of each group's own span. `phases` holds the first task of each phase.
#define SCHEDULE                                                                                   \
    ulong2 span, uint groups, global const index_t *phases, global const index_t *blocks
#define OWN_RIGHT_SIDE ((uint)get_group_id(0) / groups)
#define OWN_GROUP ((uint)get_group_id(0) % groups)
#define SPAN_BEGIN ((uint)(IN_BLOCKS ? blocks[OWN_GROUP] : SYNC_FREE ? 0 : span.s0))
#define SPAN_END ((uint)(IN_BLOCKS ? blocks[OWN_GROUP + 1] : span.s1))

#if SYNC_FREE && IN_ONE_GROUP
#define FOR_EACH_SCHEDULED(task, tickets)                                                          \
    for (uint task = SPAN_BEGIN + sg.id, end = SPAN_END; task < end; task += SUB_GROUPS)
#elif SYNC_FREE
// Tasks are handed out by atomic counters, so only running groups hold any. One counter would be a
// bottleneck, so sub-group s of every group draws from counter s, which hands out every
// SUB_GROUPS-th task. The counters lie a cache line apart, and start as all ones, so that one fill
// sets them and the sentinels.
//
// This cannot deadlock: the first unfinished task is either taken, or the next of a counter whose
// sub-groups are all free. Every running group has such a sub-group, so none may leave early.
INLINE uint next_task(sub_group_t sg, global uint* tickets) {
    const uint ticket = draw_ticket(sg, tickets + sg.id * LINE_BYTES / sizeof(uint)) + 1;
    return ticket * SUB_GROUPS + sg.id;
}

#define FOR_EACH_SCHEDULED(task, tickets)                                                          \
    for (uint task; (task = next_task(sg, tickets)) < (uint)span.s1;)
#else
// The first task of a group's even share of a phase.
INLINE uint share_start(global const index_t* phase, uint group, uint groups) {
    return phase[0] + (groups == 1 ? group * (phase[1] - phase[0])
                                   : (ulong)group * (phase[1] - phase[0]) / groups);
}

#define FOR_EACH_SCHEDULED(task, tickets)                                                          \
    for (uint phase = SPAN_BEGIN, last = SPAN_END, share = IN_BLOCKS ? 0 : OWN_GROUP,              \
              shares = IN_BLOCKS ? 1 : groups;                                                     \
         phase < last; ++phase, barrier(CLK_GLOBAL_MEM_FENCE))                                     \
        for (uint task = share_start(phases + phase, share, shares) + sg.id,                       \
                  end = share_start(phases + phase, share + 1, shares);                            \
             task < end; task += SUB_GROUPS)
#endif
)CL"};
}
