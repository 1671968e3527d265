R"CL(
#line 3 "kernels/primitives/ranks.cl"
// A stable sort of few keys in one launch: a team per key counts those that go before it.
KERNEL void move_to_rank(ulong n, global const index_t* restrict keys, global const index_t* order,
                         global index_t* moved_keys, global index_t* moved_order) {
    DECLARE_TEAM(team);
    const uint own = min((uint)team_number(team), (uint)n - 1);
    const index_t key = keys[own];
    index_t before = 0;
    for (uint k = team.lane; k < (uint)n; k += LANES) before += keys[k] < key + (k < own);
    before = lane_running_count(team, before);
    if (team.lane == LANES - 1 && own == team_number(team))
        moved_keys[before] = key, moved_order[before] = order ? order[own] : own;
}
)CL"
