R"CL(
#line 3 "kernels/trsv/levels.cl"
// A row's level is one more than the highest among the rows that it needs. A team takes a tile of
// neighbouring rows, a lane each, in the order of elimination.
//
// It looks for the levels of earlier tiles until its patience ends, and then ends the launch. So
// this cannot hang on any device: the host goes on with fewer teams, and one team never waits.

#define UNKNOWN UINT_MAX
#define LOOKS 2
#define FOR_EACH_LOOK(j) UNROLLED for (uint j = 0; j < LOOKS; ++j)

typedef struct {
    uint tickets, tiles_left, depth;
} tally_t;

typedef struct {
    global const index_t* columns;
    global uint* levels;
    bool is_upper;
} triangle_t;

INLINE uint level_of(triangle_t t, uint row) {
#if LANES_BY_PTX
    uint level;
    __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(level) : "l"(t.levels + row));
    return level;
#else
    return LANES == 1 ? t.levels[row] : atomic_or(t.levels + row, 0);
#endif
}

INLINE void set_level(triangle_t t, uint row, uint level) {
#if LANES_BY_PTX
    __asm__ volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(t.levels + row), "r"(level));
#elif LANES == 1
    t.levels[row] = level;
#else
    atomic_xchg(t.levels + row, level);
#endif
}

// The k-th row that a run needs, in the order of elimination.
INLINE uint needed(triangle_t t, run_t run, index_t k) {
    return t.columns[run.begin + (t.is_upper ? run.length - 1 - k : k)];
}

INLINE run_t after(triangle_t t, run_t run, index_t count) {
    count = min(count, run.length);
    const run_t rest = {run.begin + (t.is_upper ? 0 : count), run.length - count};
    return rest;
}

// The whole team goes through the run of lane `owner`, as far as levels are known.
INLINE void advance_together(team_t team, triangle_t t, uint owner, run_t* own, uint* level) {
    run_t run = {lane_shuffle_index(team, own->begin, owner),
                 lane_shuffle_index(team, own->length, owner)};
    for (uint highest = 0; run.length != 0 && highest != UNKNOWN;) {
        uint rows[LOOKS];
        FOR_EACH_LOOK (j)
            rows[j] = needed(t, run, min((index_t)(j * LANES + team.lane), run.length - 1));
        FOR_EACH_LOOK (j) highest = max(highest, level_of(t, rows[j]));
        highest = UNKNOWN - lane_least(team, UNKNOWN - highest);
        if (highest != UNKNOWN) run = after(t, run, LOOKS * LANES);
        if (highest != UNKNOWN && team.lane == owner) *own = run, *level = max(*level, highest + 1);
    }
}

// Looks once for the levels of the `pending` rows. If there were none, and it `may_take` more,
// those are the run's next. Returns whether all of the run is known.
INLINE bool advance_alone(triangle_t t, run_t* run, bool may_take, uint* pending, uint* level) {
    uint least = UNKNOWN, seen[LOOKS];
    FOR_EACH_LOOK (j) least = min(least, pending[j]);
    if (least == UNKNOWN && may_take) {
        FOR_EACH_LOOK (j)
            if (j < run->length) pending[j] = needed(t, *run, j);
        *run = after(t, *run, LOOKS);
    }
    FOR_EACH_LOOK (j) seen[j] = pending[j] != UNKNOWN ? level_of(t, pending[j]) : UNKNOWN;
    least = UNKNOWN;
    FOR_EACH_LOOK (j) {
        if (seen[j] != UNKNOWN) *level = max(*level, seen[j] + 1), pending[j] = UNKNOWN;
        least = min(least, pending[j]);
    }
    return least == UNKNOWN && run->length == 0;
}

// `levels` starts as UNKNOWN, and the tally's first two words as zeros.
KERNEL void find_levels(uint rows, uint is_upper, global const run_t* restrict runs,
                        global const index_t* restrict columns, uint first_tile, uint patience,
                        global uint* levels, global tally_t* tally) {
    DECLARE_TEAM(team);
    local uint all_found[TEAMS_PER_GROUP][LANES];
    local uint* const found = all_found[team.in_group];
    const triangle_t t = {columns, levels, is_upper};
    const uint tiles = (rows + LANES - 1) / LANES;
    uint depth = 0;
    for (uint tile; (tile = first_tile + draw_ticket(team, &tally->tickets)) < tiles;) {
        const uint turn = tile * LANES + team.lane, row = is_upper ? rows - 1 - turn : turn;
        run_t run = {0, 0};
        if (turn < rows) run = runs[row];
        // The rows that are needed from the tile itself come last.
        lane_mask inside = 0;
        for (; LANES > 1 && run.length != 0; --run.length, run.begin += is_upper) {
            const uint other = needed(t, run, run.length - 1);
            const uint distance = is_upper ? other - row : row - other;
            if (distance > team.lane) break;
            inside |= (lane_mask)1 << (team.lane - distance);
        }

        uint level = 0, pending[LOOKS], idle = 0;
        FOR_EACH_LOOK (j) pending[j] = UNKNOWN;
        for (lane_mask done = 0; popcount(done) != LANES && idle <= patience; idle += LANES > 1) {
            // Going together is LANES times as quick, but for one run at a time.
            const uint rivals = popcount(lane_ballot(team, run.length > LANES));
            const bool is_long = LANES > 1 && run.length > LANES * max(rivals, 2U);
            FOR_EACH_LANE (owner, lane_ballot(team, is_long))
                advance_together(team, t, owner, &run, &level);
            const bool is_free = advance_alone(t, &run, !is_long, pending, &level);
            for (lane_mask ready;
                 (ready = lane_ballot(team, is_free && (inside & ~done) == 0) & ~done) != 0;
                 done |= ready, idle = 0) {
                if (ready >> team.lane & 1) {
                    found[team.lane] = level;
                    if (turn < rows) set_level(t, row, level);
                }
                lane_barrier(team);
                FOR_EACH_LANE (lane, inside & ready) level = max(level, found[lane] + 1);
                lane_barrier(team);
            }
        }
        depth = max(depth, level + 1);
        if (idle > patience && team.lane == 0) {
            atomic_max(&tally->tiles_left, tiles - tile);
            atomic_max(&tally->tickets, tiles);
        }
    }
    depth = UNKNOWN - lane_least(team, UNKNOWN - depth);
    if (team.lane == 0) atomic_max(&tally->depth, depth);
}
)CL"
