R"CL(
#line 3 "kernels/spmv/csr_tiling.cl"
// Cuts a CSR matrix into tiles of TILE_STEPS steps of its path, and joins the rows that were cut.
//
// A cut that falls within TILE_SLACK entries of a row's start moves back to that start, so only
// long rows are cut. Each team of a group takes one tile, and a row may cross any number of groups.

typedef struct {
    index_t row, entry;
} cut_t;

// A group's parts of the row that ENDS in it and of the row that GOES_ON. All zero between
// products.
typedef struct {
    uint arrivals; // groups that have sent their part of the row that ends here
    uint parts[2][VALUE_WORDS];
} mailbox_t;
enum { ENDS, GOES_ON };

// One buffer holds the cuts, the last of them at the end of the matrix, and then the mailboxes.
#define MAILBOXES(cuts, groups) ((global mailbox_t*)((cuts) + (groups)*TEAMS_PER_GROUP + 1))

// If REORDERED, the groups' numbers follow, in the order in which to take them.
#define GROUP_ORDER(cuts, groups) ((global uint*)(MAILBOXES(cuts, groups) + (groups)))

// A work-item per cut.
KERNEL void plan_tiles(CSR_PATTERN, ulong groups, global cut_t* cuts) {
    const ulong t = get_global_id(0);
    if (t > groups * TEAMS_PER_GROUP) return;
    const ulong steps = min(t * TILE_STEPS, size.s0 + size.s1);
    const index_t row = row_after(steps, size.s0, row_offsets);
    const index_t entry = steps - row;
    const cut_t cut = {row, entry - row_offsets[row] <= TILE_SLACK ? row_offsets[row] : entry};
    const mailbox_t empty = {0};
    cuts[t] = cut;
    if (t < groups) MAILBOXES(cuts, groups)[t] = empty;
}

// A work-item per group: which of so many stretches of x it reads. A group with whole rows is taken
// to read near the diagonal.
KERNEL void place_groups(CSR_PATTERN, ulong2 groups_and_places, ulong cols,
                         global const index_t* columns, global const cut_t* cuts,
                         global uint* places) {
    const ulong g = get_global_id(0), count = groups_and_places.s1;
    if (g >= groups_and_places.s0) return;
    const cut_t from = cuts[g * TEAMS_PER_GROUP], to = cuts[(g + 1) * TEAMS_PER_GROUP];
    places[g] = from.row == to.row && from.entry < to.entry
                    ? columns[from.entry + (to.entry - from.entry) / 2] * count / cols
                    : from.row * count / (size.s0 + 1);
}

KERNEL void keep_order(ulong groups, global const uint* order, global cut_t* cuts) {
    if (get_global_id(0) < groups)
        GROUP_ORDER(cuts, groups)[get_global_id(0)] = order[get_global_id(0)];
}

// The team's sum of the parts that groups first to last sent.
INLINE value_t take_parts(team_t team, global mailbox_t* boxes, index_t first, index_t last) {
    enum { IN_FLIGHT = 4 };
    value_t sum = ZERO;
    NOT_UNROLLED for (index_t from = first + team.lane; from <= last; from += IN_FLIGHT * LANES) {
        value_t parts[IN_FLIGHT];
        UNROLLED for (uint j = 0; j < IN_FLIGHT; ++j) {
            const index_t g = from + j * LANES;
            parts[j] = g <= last ? take_part(boxes[g].parts[g == last ? ENDS : GOES_ON]) : ZERO;
        }
        UNROLLED for (uint j = 0; j < IN_FLIGHT; ++j) sum = add(sum, parts[j]);
    }
    return lane_sum(team, sum, LANES);
}

// Lanes ENDS and GOES_ON pass the group's part of that row, if the row `is_cut`.
INLINE void join_cut_rows(team_t team, uint group, bool is_cut, index_t row, value_t part,
                          global mailbox_t* boxes, global const index_t* row_offsets,
                          product_t* product) {
    index_t first = 0, last = 0;
    bool completes = false;
    if (is_cut) {
        first = (row_offsets[row] + row + TILE_SLACK) / (TEAMS_PER_GROUP * TILE_STEPS);
        last = (row_offsets[row + 1] + row) / (TEAMS_PER_GROUP * TILE_STEPS);
        completes =
            send_part(part, boxes[group].parts[team.lane], &boxes[last].arrivals) == last - first;
    }
    FOR_EACH_LANE (owner, lane_ballot(team, completes)) {
        const value_t sum = take_parts(team, boxes, lane_shuffle_index(team, first, owner),
                                       lane_shuffle_index(team, last, owner));
        if (team.lane == owner) {
            store_row(product, row, sum);
            atomic_xchg(&boxes[last].arrivals, 0);
        }
    }
}
)CL"
