#pragma once
#include "schedule.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_colour{
.needs = {trsv_schedule},
.text = R"CL(
#line 8 "kernels/operations/triangular/colour.cl"
// Gives each row the first colour that none of the earlier rows beside it has: a sub-group per row,
// level by level. Each lane looks after 32 colours of a window.

KERNEL void colour_rows(SCHEDULE, global const node_t* nodes, global const index_t* columns,
                        global index_t* colours) {
    DECLARE_SUB_GROUP(sg);
    local uint all_taken[SUB_GROUPS][LANES];
    local uint* const taken = all_taken[sg.id];
    FOR_EACH_SCHEDULED (task, 0) {
        const node_t node = nodes[task];
        index_t colour = NO_INDEX;
        for (index_t first = 0; colour == NO_INDEX; first += 32 * LANES) {
            taken[sg.lane] = 0;
            lane_barrier(sg);
            for (index_t k = sg.lane; k < node.run.length; k += LANES) {
                const index_t bit = colours[columns[node.run.begin + k]] - first;
                if (bit < 32 * LANES) atomic_or(taken + bit / 32, 0x80000000U >> bit % 32);
            }
            lane_barrier(sg);
            const uint free = ~taken[sg.lane];
            colour = lane_least(sg, free != 0 ? first + 32 * sg.lane + clz(free) : NO_INDEX);
        }
        if (sg.lane == 0) colours[node.row] = colour;
        lane_barrier(sg);
    }
}
)CL"};
}
