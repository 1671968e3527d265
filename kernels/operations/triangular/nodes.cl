#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_nodes{
.text = R"CL(
#line 6 "kernels/operations/triangular/nodes.cl"
// The work of a triangle is divided into *nodes*, each of which gives one result. A node is a row,
// or a piece of a long row, or the join that adds such pieces up. Nodes are sorted by level and
// then by length.
//
// A *slice* is some nodes of one phase and one width that a sub-group takes together. Like a slice
// of SELL, it is padded to its longest node, and stored so that the lanes read neighbouring slots.

// Consecutive entries of a row.
typedef struct __attribute__((aligned(2 * sizeof(index_t)))) {
    index_t begin, length;
} run_t;

enum { PIECE, WHOLE_ROW, JOIN };

typedef struct __attribute__((aligned(16))) {
    index_t row, kind;
    run_t run; // of the pattern's entries, or for a join of nodes
} node_t;
CHECK_SIZE(node_t, 4 * sizeof(index_t));

// The log2 of a node's lanes, each of which takes `steps` entries in a round.
INLINE uint width_bits_of(node_t node, uint steps) {
    uint bits = 0;
    while (1U << bits < LANES && steps << bits < node.run.length) ++bits;
    return bits;
}

// Each of its `nodes` has 2^`width_bits` lanes. The slots of a step lie side by side, one a lane.
typedef struct __attribute__((aligned(4 * sizeof(index_t)))) {
    index_t first_node, first_slot;
    uint steps;
    uchar nodes, width_bits;
    ushort peers; // the slices just before it, in its batch and phase: it need not wait for them
} slice_t;
CHECK_SIZE(slice_t, 4 * sizeof(index_t));

// A batch is as many consecutive slices as the largest work-group has sub-groups.
#define BATCH_SLICES 16

INLINE uint lanes_of(slice_t slice) {
    return slice.nodes << slice.width_bits;
}

INLINE index_t own_node(sub_group_t sg, slice_t slice) {
    return slice.first_node + (sg.lane >> slice.width_bits);
}

// A lane's slots lie a step apart, or in packs of so many steps.
INLINE index_t slot_in(slice_t slice, uint lane, index_t step, uint pack) {
    return slice.first_slot + (step - (step & (pack - 1))) * lanes_of(slice) + lane * pack +
           (step & (pack - 1));
}

// Runs the body for each of a lane's slots. It is for the node's k-th entry, if there is one.
#define FOR_EACH_SLOT(slot, k, slice, pack)                                                        \
    for (index_t slot, k = sg.lane % (1U << slice.width_bits);                                     \
         slot = slot_in(slice, sg.lane, k >> slice.width_bits, pack),                              \
                       k >> slice.width_bits < slice.steps;                                        \
         k += 1U << slice.width_bits)

// Only a sub-group that is running holds a ticket, so none waits for a group that has yet to start.
INLINE uint draw_ticket(sub_group_t sg, global uint* counter) {
    uint ticket = 0;
    if (sg.lane == 0) ticket = atomic_inc(counter);
    return lane_shuffle(sg, ticket, 0);
}
)CL"};
}
