#pragma once
#include "../../formats/readers/reader.cl"
#include "nodes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_levels{
.needs = {reader, trsv_nodes},
.text = R"CL(
#line 9 "kernels/operations/triangular/levels.cl"
// Finds the levels by which every schedule sorts the rows. A row's level is one more than the
// highest among the rows that it needs. A sub-group takes a tile of neighbouring rows, a lane each,
// in the order of elimination.
//
// It polls for the levels of earlier tiles at most `patience` times in a row, and then ends the
// launch. So this cannot hang on any device: the host goes on with fewer sub-groups, and a single
// one never waits.

#define UNKNOWN UINT_MAX
// The levels that a lane asks for at once.
#define POLLS 2
#define FOR_EACH_POLL(j) UNROLLED for (uint j = 0; j < POLLS; ++j)

typedef struct {
    uint tickets;    // tiles handed out
    uint tiles_left; // from the first that was given up
    uint depth;      // the number of levels
} counters_t;

typedef struct {
    matrix_t a;
    global uint* levels;
    bool is_upper;
} triangle_t;

INLINE uint highest_of_lanes(sub_group_t sg, uint level) {
    return UNKNOWN - lane_least(sg, UNKNOWN - level);
}

// The k-th row that a run of `row` needs, in the order of elimination.
INLINE uint needed(triangle_t t, uint row, run_t run, index_t k) {
    return column_of_entry(t.a, row, run.begin + (t.is_upper ? run.length - 1 - k : k));
}

INLINE run_t after(triangle_t t, run_t run, index_t count) {
    count = min(count, run.length);
    const run_t rest = {run.begin + (t.is_upper ? 0 : count), run.length - count};
    return rest;
}

// The whole sub-group goes through the run of lane `owner`, which has `row`, as far as levels are
// known.
INLINE void advance_together(sub_group_t sg, triangle_t t, uint owner, uint row, run_t* own,
                             uint* level) {
    run_t run = {lane_shuffle_index(sg, own->begin, owner),
                 lane_shuffle_index(sg, own->length, owner)};
    for (uint highest = 0; run.length != 0 && highest != UNKNOWN;) {
        uint rows[POLLS];
        FOR_EACH_POLL (j)
            rows[j] = needed(t, row, run, min((index_t)(j * LANES + sg.lane), run.length - 1));
        FOR_EACH_POLL (j) highest = max(highest, load_coherent_word(t.levels + rows[j]));
        highest = highest_of_lanes(sg, highest);
        if (highest != UNKNOWN) run = after(t, run, POLLS * LANES);
        if (highest != UNKNOWN && sg.lane == owner) *own = run, *level = max(*level, highest + 1);
    }
}

// Polls once for the levels of the `pending` rows. If there were none, and it `may_take` more,
// those are the run's next. Returns whether all of the run is known.
INLINE bool advance_alone(triangle_t t, uint row, run_t* run, bool may_take, uint* pending,
                          uint* level) {
    uint least = UNKNOWN, seen[POLLS];
    FOR_EACH_POLL (j) least = min(least, pending[j]);
    if (least == UNKNOWN && may_take) {
        FOR_EACH_POLL (j)
            if (j < run->length) pending[j] = needed(t, row, *run, j);
        *run = after(t, *run, POLLS);
    }
    FOR_EACH_POLL (j)
        seen[j] = pending[j] != UNKNOWN ? load_coherent_word(t.levels + pending[j]) : UNKNOWN;
    least = UNKNOWN;
    FOR_EACH_POLL (j) {
        if (seen[j] != UNKNOWN) *level = max(*level, seen[j] + 1), pending[j] = UNKNOWN;
        least = min(least, pending[j]);
    }
    return least == UNKNOWN && run->length == 0;
}

// For the tiles in `span`. `levels` starts as UNKNOWN, and the counters as zeros.
KERNEL void find_levels(MATRIX, uint is_upper, global const run_t* restrict runs, ulong2 span,
                        uint patience, global uint* levels, global counters_t* counters) {
    DECLARE_SUB_GROUP(sg);
    local uint all_found[SUB_GROUPS][LANES];
    local uint* const found = all_found[sg.id];
    DECLARE_MATRIX(a);
    const triangle_t t = {a, levels, is_upper};
    const uint rows = size.s0, first_tile = span.s0, tiles = span.s1;
    uint depth = 0;
    for (uint tile; (tile = first_tile + draw_ticket(sg, &counters->tickets)) < tiles;) {
        const uint turn = tile * LANES + sg.lane, row = is_upper ? rows - 1 - turn : turn;
        run_t run = {0, 0};
        if (turn < rows) run = runs[row];
        // The rows that are needed from the tile itself come last.
        lane_mask inside = 0;
        for (; LANES > 1 && run.length != 0; --run.length, run.begin += is_upper) {
            const uint other = needed(t, row, run, run.length - 1);
            const uint distance = is_upper ? other - row : row - other;
            if (distance > sg.lane) break;
            inside |= (lane_mask)1 << (sg.lane - distance);
        }

        uint level = 0, pending[POLLS], idle = 0;
        FOR_EACH_POLL (j) pending[j] = UNKNOWN;
        for (lane_mask done = 0; popcount(done) != LANES && idle <= patience; idle += LANES > 1) {
            // Going together is LANES times as quick, but for one run at a time.
            const uint rivals = popcount(lane_ballot(sg, run.length > LANES));
            const bool is_long = LANES > 1 && run.length > LANES * max(rivals, 2U);
            FOR_EACH_LANE (owner, lane_ballot(sg, is_long))
                advance_together(sg, t, owner,
                                 is_upper ? row + sg.lane - owner : row - sg.lane + owner, &run,
                                 &level);
            const bool is_free = advance_alone(t, row, &run, !is_long, pending, &level);
            for (lane_mask ready;
                 (ready = lane_ballot(sg, is_free && (inside & ~done) == 0) & ~done) != 0;
                 done |= ready, idle = 0) {
                if (ready >> sg.lane & 1) {
                    found[sg.lane] = level;
                    if (turn < rows) store_coherent_word(t.levels + row, level);
                }
                lane_barrier(sg);
                FOR_EACH_LANE (lane, inside & ready) level = max(level, found[lane] + 1);
                lane_barrier(sg);
            }
        }
        depth = max(depth, level + 1);
        if (idle > patience && sg.lane == 0) {
            atomic_max(&counters->tiles_left, tiles - tile);
            atomic_max(&counters->tickets, tiles);
        }
    }
    depth = highest_of_lanes(sg, depth);
    if (sg.lane == 0) atomic_max(&counters->depth, depth);
}
)CL"};
}
