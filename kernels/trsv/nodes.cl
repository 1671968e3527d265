R"CL(
#line 3 "kernels/trsv/nodes.cl"
// The work of a triangle is divided into nodes. A node is a row, or a piece of a long row, or the
// join that adds such pieces up. A slice is some nodes of one level that a team takes together.

// Neighbouring entries of a row.
typedef struct __attribute__((aligned(2 * sizeof(index_t)))) {
    index_t begin, length;
} run_t;

enum { PIECE, WHOLE_ROW, JOIN };

typedef struct __attribute__((aligned(16))) {
    index_t row, kind;
    run_t run; // of the pattern's entries, or for a join of nodes
} node_t;

// Each of its `nodes` has 2^`width_bits` lanes. The slots of a step lie side by side, one a lane.
typedef struct __attribute__((aligned(4 * sizeof(index_t)))) {
    index_t first_node, first_slot;
    uint steps;
    uchar nodes, width_bits;
    ushort peers; // how many slices right before it it does not need, within its batch
} slice_t;

#define BATCH_SLICES 16

INLINE uint lanes_of(slice_t slice) {
    return slice.nodes << slice.width_bits;
}

INLINE index_t own_node(team_t team, slice_t slice) {
    return slice.first_node + (team.lane >> slice.width_bits);
}

// Runs the body for each of a lane's slots. It is for the node's k-th entry, if there is one.
#define FOR_EACH_SLOT(slot, k, slice)                                                              \
    for (index_t slot = slice.first_slot + team.lane, k = team.lane % (1U << slice.width_bits);    \
         k >> slice.width_bits < slice.steps;                                                      \
         slot += lanes_of(slice), k += 1U << slice.width_bits)

// Only a team that is running holds a ticket, so none waits for a group that has yet to start.
INLINE uint draw_ticket(team_t team, global uint* counter) {
    uint ticket = 0;
    if (team.lane == 0) ticket = atomic_inc(counter);
    return lane_shuffle(team, ticket, 0);
}
)CL"
