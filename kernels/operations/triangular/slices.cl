#pragma once
#include "order.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_slices{
.needs = {trsv_order},
.text = R"CL(
#line 8 "kernels/operations/triangular/slices.cl"
// Lays a triangle's pattern out in slices.

// A work-item per slice.
KERNEL void measure_slices(ulong n, global const index_t* starts, global const index_t* keys,
                           global const node_t* nodes, uint pack, global slice_t* slices,
                           global index_t* sizes) {
    FOR_EACH (i, n) {
        slice_t slice = {starts[i], 0, 0, starts[i + 1] - starts[i], keys[starts[i]] % WIDTHS};
        index_t longest = 0;
        for (uint j = 0; j < slice.nodes; ++j)
            longest = max(longest, nodes[slice.first_node + j].run.length);
        slice.steps = (longest + (1U << slice.width_bits) - 1) >> slice.width_bits;
        if (pack != 1) slice.steps = max((slice.steps + pack - 1) / pack, 1U) * pack;
        while (slice.peers < i % BATCH_SLICES &&
               keys[starts[i - slice.peers - 1]] / WIDTHS == keys[slice.first_node] / WIDTHS)
            ++slice.peers;
        slices[i] = slice, sizes[i] = slice.steps * lanes_of(slice);
    }
}

// A lane for each of a slice's. `sources` gets the place of the node that each slot needs, and
// `targets` each node's element of b and x, which is its row unless `numbers` has another.
KERNEL void fill_slices(ulong n, uint pack, global slice_t* slices,
                        global const index_t* first_slots, global const node_t* nodes,
                        global const index_t* columns, global const index_t* places,
                        global const index_t* numbers, global index_t* sources,
                        global index_t* targets) {
    FOR_EACH (i, n) {
        const sub_group_t sg = {i % LANES};
        global slice_t* const stored = slices + i / LANES;
        const slice_t slice = {stored->first_node, first_slots[i / LANES], stored->steps,
                               stored->nodes, stored->width_bits};
        if (sg.lane == 0) stored->first_slot = slice.first_slot;
        if (sg.lane >= lanes_of(slice)) continue;
        const node_t node = nodes[own_node(sg, slice)];
        if (sg.lane % (1U << slice.width_bits) == 0)
            targets[own_node(sg, slice)] = node.kind == PIECE ? NO_INDEX
                                           : numbers          ? numbers[node.row]
                                                              : node.row;
        FOR_EACH_SLOT (slot, k, slice, pack) {
            const index_t at = node.run.begin + k;
            sources[slot] =
                k < node.run.length ? places[node.kind == JOIN ? at : columns[at]] : NO_INDEX;
        }
    }
}
)CL"};
}
