R"CL(
#line 3 "kernels/trsv/colour.cl"
// Gives each row the first colour that none of the earlier rows beside it has: a team per row,
// level by level. Each lane looks after 32 colours of a window.

KERNEL void colour_rows(SCHEDULE, global const node_t* nodes, global const index_t* columns,
                        global index_t* colours) {
    DECLARE_TEAM(team);
    local uint all_taken[TEAMS_PER_GROUP][LANES];
    local uint* const taken = all_taken[team.in_group];
    FOR_EACH_TURN (task, 0) {
        const node_t node = nodes[task];
        index_t colour = NO_INDEX;
        for (index_t first = 0; colour == NO_INDEX; first += 32 * LANES) {
            taken[team.lane] = 0;
            lane_barrier(team);
            for (index_t k = team.lane; k < node.run.length; k += LANES) {
                const index_t bit = colours[columns[node.run.begin + k]] - first;
                if (bit < 32 * LANES) atomic_or(taken + bit / 32, 0x80000000U >> bit % 32);
            }
            lane_barrier(team);
            const uint free = ~taken[team.lane];
            colour = lane_least(team, free != 0 ? first + 32 * team.lane + clz(free) : NO_INDEX);
        }
        if (team.lane == 0) colours[node.row] = colour;
        lane_barrier(team);
    }
}
)CL"
