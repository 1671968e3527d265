#pragma once
#include "order.cl"
#include "tile_layout.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_tiling{
.needs = {trsv_order, trsv_tile_layout},
.constants = "STEPS",
.text = R"CL(
#line 10 "kernels/operations/triangular/tiling.cl"
// Lays a triangle's nodes out in tiles.

// A work-item per node finds its new key. Tiles count in the order of elimination, and take the
// place of any blocks. `rows` is rounded up to whole tiles, so that they start where blocks do.
KERNEL void find_tile_keys(ulong n, global const node_t* nodes, global const index_t* keys,
                           ulong rows, uint is_upper, ulong tile_rows, ulong keys_per_block,
                           global index_t* new_keys) {
    FOR_EACH (i, n) {
        const uint turn = is_upper ? rows - 1 - nodes[i].row : nodes[i].row;
        new_keys[i] = turn / (uint)tile_rows * keys_per_block + keys[i] % (index_t)keys_per_block;
    }
}

// `order` has sorted the nodes by those keys.
KERNEL void place_in_tiles(ulong n, global const index_t* order, global const node_t* nodes,
                           global const index_t* numbers, global node_t* placed,
                           global index_t* places) {
    FOR_EACH (place, n) placed[place] = nodes[order[place]], places[numbers[order[place]]] = place;
}

// A sub-group per slice turns its `sources` into codes, and describes it. Its gate is the last node
// that lies two levels or more below it. `firsts` gets each tile's first slice and node, and
// then their numbers.
KERNEL void encode_slices(ulong n, global const slice_t* slices, global const index_t* keys,
                          ulong keys_per_block, global const index_t* sources, global uint* codes,
                          global tile_slice_t* encoded, global uint2* firsts) {
    DECLARE_SUB_GROUP(sg);
    const index_t number = sub_group_number(sg);
    if (number >= n) return;
    const slice_t slice = slices[number];
    const index_t key = keys[slice.first_node], tile = key / (index_t)keys_per_block;
    const index_t first = first_not_below(keys, 0, slice.first_node, tile * keys_per_block);
    for (index_t k = sg.lane; k < slice.steps * lanes_of(slice); k += LANES) {
        const index_t place = sources[slice.first_slot + k];
        codes[slice.first_slot + k] = place == NO_INDEX            ? IS_NEAR | ZERO_PLACE
                                      : place - first < TILE_NODES ? IS_NEAR | (place - first)
                                                                   : place;
    }
    if (sg.lane != 0) return;
    const index_t later = sub_sat(key / (2 * WIDTHS) + 1, (index_t)2) * 2 * WIDTHS;
    const index_t gate = first_not_below(keys, first, slice.first_node, later) - 1 - first;
    const tile_slice_t own = {
        slice.first_slot / STEPS, slice.first_node, min(gate, (index_t)ZERO_PLACE),
        shape_of(slice.width_bits, (slice.nodes - 1) << slice.width_bits, slice.steps / STEPS - 1)};
    encoded[number] = own;
    if (slice.first_node == first) firsts[tile] = (uint2)(number, first);
    if (number + 1 == n) firsts[tile + 1] = (uint2)(n, slice.first_node + slice.nodes);
}
)CL"};
}
