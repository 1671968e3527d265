#pragma once
#include "../csr.cl"
#include "../../primitives/last_group.cl"
#include "product.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file csr_tiling{
.needs = {csr, last_group, product},
.constants = "TILE_SLACK TILE_STEPS",
.text = R"CL(
#line 11 "kernels/formats/spmv/csr_tiling.cl"
// Cuts a CSR matrix into tiles of TILE_STEPS steps of its path, and joins the rows that were cut.
//
// A cut that falls within TILE_SLACK entries of a row's start moves back to that start, so only
// long rows are cut. Each sub-group of a group takes one tile, and a row may cross any number of
// groups.

typedef struct {
    index_t row, entry;
} cut_t;

// A group's parts of the row that ENDS in it and of the row that GOES_ON. All zero between
// products.
typedef struct {
    uint arrivals; // groups that have sent their part of the row that ends here
    uint parts[2][SENT_WORDS];
} partial_rows_t;
enum { ENDS, GOES_ON };

// One buffer holds the cuts, the last of them at the end of the matrix, and then the partial rows.
#define PARTIAL_ROWS(cuts, groups) ((global partial_rows_t*)((cuts) + (groups)*SUB_GROUPS + 1))

// If REORDERED, the groups' numbers follow, in the order in which to take them.
#define GROUP_ORDER(cuts, groups) ((global uint*)(PARTIAL_ROWS(cuts, groups) + (groups)))

// A work-item per cut.
KERNEL void plan_tiles(CSR_PATTERN, ulong groups, global cut_t* cuts) {
    const ulong t = get_global_id(0);
    if (t > groups * SUB_GROUPS) return;
    const ulong steps = min(t * TILE_STEPS, size.s0 + size.s1);
    const index_t row = row_after(steps, size.s0, row_offsets);
    const index_t entry = steps - row;
    const cut_t cut = {row, entry - row_offsets[row] <= TILE_SLACK ? row_offsets[row] : entry};
    const partial_rows_t empty = {0};
    cuts[t] = cut;
    if (t < groups) PARTIAL_ROWS(cuts, groups)[t] = empty;
}

// A work-item per group: which of so many stretches of x it reads. A group with whole rows is taken
// to read near the diagonal.
KERNEL void place_groups(CSR_PATTERN, ulong2 groups_and_places, ulong cols,
                         global const index_t* columns, global const cut_t* cuts,
                         global uint* places) {
    const ulong g = get_global_id(0), count = groups_and_places.s1;
    if (g >= groups_and_places.s0) return;
    const cut_t from = cuts[g * SUB_GROUPS], to = cuts[(g + 1) * SUB_GROUPS];
    places[g] = from.row == to.row && from.entry < to.entry
                    ? columns[from.entry + (to.entry - from.entry) / 2] * count / cols
                    : from.row * count / (size.s0 + 1);
}

KERNEL void keep_order(ulong groups, global const uint* order, global cut_t* cuts) {
    if (get_global_id(0) < groups)
        GROUP_ORDER(cuts, groups)[get_global_id(0)] = order[get_global_id(0)];
}

// The sub-group's sum of the parts that groups first to last sent.
INLINE value_t take_parts(sub_group_t sg, global partial_rows_t* partial_rows, index_t first,
                          index_t last) {
#define PART_OF(g) partial_rows[g].parts[(g) == last ? ENDS : GOES_ON]
    enum { IN_FLIGHT = ORDERS_ATOMICS ? 4 : 2 }; // more would spill
    value_t sum = ZERO;
    NOT_UNROLLED for (index_t from = first + sg.lane; from <= last; from += IN_FLIGHT * LANES) {
        sent_t fetched[IN_FLIGHT];
        UNROLLED for (uint j = 0; j < IN_FLIGHT; ++j) {
            const index_t g = from + j * LANES;
            if (g <= last) fetched[j] = fetch_part(PART_OF(g));
        }
        UNROLLED for (uint j = 0; j < IN_FLIGHT; ++j) {
            const index_t g = from + j * LANES;
            if (g <= last) sum = add(sum, take_part(PART_OF(g), fetched[j]));
        }
    }
    return lane_sum(sg, sum, LANES);
}

// Lanes ENDS and GOES_ON pass the group's part of that row, if the row `is_cut`.
INLINE void join_cut_rows(sub_group_t sg, uint group, bool is_cut, index_t row, value_t part,
                          global partial_rows_t* partial_rows, global const index_t* row_offsets,
                          product_t* product) {
    index_t first = 0, last = 0;
    bool completes = false;
    if (is_cut) {
        first = (row_offsets[row] + row + TILE_SLACK) / (SUB_GROUPS * TILE_STEPS);
        last = (row_offsets[row + 1] + row) / (SUB_GROUPS * TILE_STEPS);
        completes = send_part(part, partial_rows[group].parts[sg.lane],
                              &partial_rows[last].arrivals) == last - first;
    }
    FOR_EACH_LANE (owner, lane_ballot(sg, completes)) {
        const value_t sum = take_parts(sg, partial_rows, lane_shuffle_index(sg, first, owner),
                                       lane_shuffle_index(sg, last, owner));
        if (sg.lane == owner) {
            store_row(product, row, sum);
            atomic_xchg(&partial_rows[last].arrivals, 0);
        }
    }
}
)CL"};
}
