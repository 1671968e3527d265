#pragma once
#include "../formats/csr.cl"
#include "front.cl"
#include "scaled.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file direct_assemble{
.needs = {csr, direct_front, direct_scaled},
.text = R"CL(
#line 10 "kernels/direct/assemble.cl"
// Brings A's entries and the children's contribution blocks into the fronts.
//
// Each row of each front has a slot: first come all n pivots, and then all boundaries. A boundary
// row is a source of the slot that the same row has in the parent.

// The place in a front of the row that is pivot number `pivot`.
INLINE uint place_in(front_t f, uint pivot, global const uint* boundaries) {
    if (pivot < f.first_pivot + f.pivots) return pivot - f.first_pivot;
    return f.pivots + first_not_below(boundaries + f.first_boundary, 0, f.boundary, pivot);
}

// A sub-group for each front.
KERNEL void own_slots(uint count, uint n, global const front_t* fronts, global uint* front_of) {
    DECLARE_SUB_GROUP(sg);
    const uint number = sub_group_number(sg);
    if (number >= count) return;
    const front_t f = fronts[number];
    for (uint i = sg.lane; i < f.pivots; i += LANES) front_of[f.first_pivot + i] = number;
    for (uint i = sg.lane; i < f.boundary; i += LANES) front_of[n + f.first_boundary + i] = number;
}

KERNEL void find_in_parents(ulong count, uint n, global const front_t* fronts,
                            global const uint* front_of, global const uint* boundaries,
                            global uint* places, global uint* slots) {
    FOR_EACH (i, count) {
        const front_t parent = fronts[fronts[front_of[n + i]].parent];
        const uint place = places[i] = place_in(parent, boundaries[i], boundaries);
        slots[i] = place < parent.pivots ? boundaries[i]
                                         : n + parent.first_boundary + place - parent.pivots;
    }
}

// Into the panels of a range of fronts, which hold zeros.
KERNEL void scatter_entries(CSR_MATRIX, SCALES, global const uint* pivot_of_row,
                            global const uint* pivot_of_column, global const front_t* fronts,
                            global const uint* front_of, global const uint* boundaries,
                            uint first_front, uint end_front, global factor_t* panels) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const uint column = columns[entry], i = pivot_of_row[row], j = pivot_of_column[column];
        const uint side = i < j, number = front_of[min(i, j)];
        if (side >= SIDES || number < first_front || number >= end_front) continue;
        const front_t f = fronts[number];
        panels[panel_column(f, side, min(i, j) - f.first_pivot) +
               place_in(f, max(i, j), boundaries)] = ROUNDED(SCALED(values[entry], row, column));
    }
}

// The extend-add. A sub-group takes one column of one side, and adds its sources in their order, so
// no sum is atomic. `target` is the panels for the pivots' slots, and else the workspace.
KERNEL void extend_add(uint first_slot, uint count, uint n, global const front_t* fronts,
                       global const uint* front_of, global const uint* source_offsets,
                       global const uint* sources, global const uint* places,
                       global const factor_t* workspace, global factor_t* target) {
    enum { AT_ONCE = LANES == 1 ? 1 : 4 };
    DECLARE_SUB_GROUP(sg);
    const uint side = sub_group_number(sg) / count;
    if (side >= SIDES) return;
    const uint slot = first_slot + sub_group_number(sg) % count;
    const uint begin = source_offsets[slot], end = source_offsets[slot + 1];
    const front_t f = fronts[front_of[slot]];
    const ulong to = slot < n
                         ? panel_column(f, side, slot - f.first_pivot)
                         : contribution_column(f, side, slot - n - f.first_boundary) - f.pivots;
    for (uint k = begin; k < end; ++k) {
        const front_t child = fronts[front_of[n + sources[k]]];
        const uint column = sources[k] - child.first_boundary;
        const ulong from = contribution_column(child, side, column);
        for (uint first = column + sg.lane; first < child.boundary; first += AT_ONCE * LANES) {
            uint place[AT_ONCE];
            factor_t sum[AT_ONCE];
            UNROLLED for (uint u = 0; u < AT_ONCE; ++u) {
                const uint i = min(first + u * LANES, child.boundary - 1);
                place[u] = places[child.first_boundary + i];
                sum[u] = workspace[from + i];
            }
            UNROLLED for (uint u = 0; u < AT_ONCE; ++u) if (first + u * LANES < child.boundary)
                sum[u] += target[to + place[u]];
            UNROLLED for (uint u = 0; u < AT_ONCE; ++u) if (first + u * LANES < child.boundary)
                target[to + place[u]] = sum[u];
        }
        lane_global_barrier(sg);
    }
}
)CL"};
}
