#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_tile_layout{
.constants = "TILE_NODES",
.text = R"CL(
#line 7 "kernels/operations/triangular/tile_layout.cl"
// How a triangle lies in *tiles* of consecutive rows. The nodes are sorted by tile, and then as
// usual. A tile's first TILE_NODES results also lie in local memory, where a zero follows them.
//
// A sub-group's time for a slice bounds the solve, so all that the pattern decides is worked out
// beforehand. A lane's STEPS slots of a round lie together as a *pack*. A slot's *code* is the
// place of the result that it needs: among all nodes, or with IS_NEAR in local memory.

#define IS_NEAR (1U << 31)
#define ZERO_PLACE TILE_NODES

// A sub-group that polls for all of its near terms slows those that work. So it first waits for a
// single result that comes a little earlier, its *gate*.
typedef struct __attribute__((aligned(16))) {
    uint first_pack, first_node, gate;
    uint shape; // from the lowest bit: 3 for the log2 of a node's lanes, 6 for the first lane of
                // the last node, and the rest for the rounds after the first
} tile_slice_t;

INLINE uint shape_of(uint width_bits, uint last_lane, uint more_rounds) {
    return width_bits | last_lane << 3 | more_rounds << 9;
}
#define WIDTH_BITS(slice) ((slice).shape & 7)
#define LAST_LANE(slice) ((slice).shape >> 3 & 63)
#define MORE_ROUNDS(slice) ((slice).shape >> 9)
)CL"};
}
