#pragma once
#include "../formats/csr.cl"
#include "../primitives/scan.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cuthill_mckee{
.needs = {csr, scan},
.text = R"CL(
#line 9 "kernels/orderings/cuthill_mckee.cl"
// A breadth-first order in which children follow the order of their parents (Cuthill and McKee,
// "Reducing the bandwidth of sparse symmetric matrices", 1969), in two launches a level. A vertex's
// parent is its neighbour with the least position, which an atomic minimum finds whatever the order
// of the groups (Karantasis and others, "Parallelization of reordering algorithms for bandwidth and
// wavefront reduction", 2014). Built with 64-bit integers as values.
//
// Siblings go by their last neighbour in the parent's level, which keeps the lines of a grid
// straight. Then they go by a hash of their columns, which brings the unknowns of a node together.
//
// A level is order[ends[level]] up to order[ends[level + 1]]. 2^log_width *items* share each of its
// rows, with up to 32 entries each. After an empty level, the next is the root of another
// component.

#define UNREACHED UINT_MAX

// Levels take turns on the two last neighbours, so that none is read while it is offered to.
typedef struct __attribute__((aligned(16))) {
    uint parent, last_neighbours[2], hash;
} vertex_t;

#define LEVEL_PARAMETERS                                                                           \
    ulong n, global const index_t *restrict row_offsets, global const index_t *restrict columns,   \
        uint log_width, uint level, global uint *ends, global uint *order,                         \
        global vertex_t *vertices, global uint *children, global value_t *partials

// A work-item per vertex.
KERNEL void open_vertices(ulong n, global const index_t* row_offsets, global const index_t* columns,
                          global vertex_t* vertices) {
    FOR_EACH (row, n) {
        vertex_t own = {UNREACHED, {0, 0}, 0};
        for (index_t k = row_offsets[row]; k < row_offsets[row + 1]; ++k) own.hash += columns[k];
        vertices[row] = own;
    }
}

// The group's run of a level's items.
INLINE ulong2 own_items(ulong count) {
    const ulong tiles = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    const ulong run = (tiles + get_num_groups(0) - 1) / get_num_groups(0) * GROUP_SIZE;
    return (ulong2)(min(get_group_id(0) * run, count), min((get_group_id(0) + 1) * run, count));
}

// Leaves each item a bit for each of its entries that is a child, and each group their number.
// After an empty level, each group leaves the rank of its best root instead: the first of the
// shortest rows, since those tend to lie in corners.
KERNEL void find_children(LEVEL_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    const uint begin = ends[level], end = ends[level + 1], width = 1 << log_width;
    const ulong2 items = own_items((ulong)(end - begin) << log_width);
    value_t found = 0;
    for (ulong item = items.s0 + get_local_id(0); item < items.s1; item += GROUP_SIZE) {
        const uint position = begin + (item >> log_width), vertex = order[position];
        const index_t first = row_offsets[vertex] + item % width,
                      last = row_offsets[vertex + 1] - 1;
        uint bits = 0;
        NOT_UNROLLED for (uint j = 0; first + j * width <= last && first < last + 1; j += 4) {
            UNROLLED for (uint u = j; u < j + 4; ++u) {
                const index_t entry = first + u * width, other = columns[min(entry, last)];
                bits |= (uint)((vertices[other].parent == position) & (other != vertex) &
                               (entry <= last))
                        << u;
            }
        }
        children[item] = bits;
        found += popcount(bits);
    }
    const bool seeks_root = begin == end && (level == 0 || ends[level - 1] != begin);
    FOR_EACH (row, seeks_root ? n : 0) {
        const index_t length = row_offsets[row + 1] - row_offsets[row];
        if (length > 1 && vertices[row].parent == UNREACHED)
            found = max(found, (value_t)upsample(INT_MAX - (uint)length, ~(uint)row));
    }
    store_partial(sg, begin == end ? MAXIMUM : SUM, found, partials);
}

// A child's key is its parent, its last neighbour, its hash and itself.
INLINE bool is_before(uint4 key, uint4 other) {
    return key.y != other.y   ? key.y < other.y
           : key.z != other.z ? key.z < other.z
                              : key.w < other.w;
}

// Appends the children to `order`, and offers each to its neighbours.
KERNEL void place_children(LEVEL_PARAMETERS, global uint4* keys) {
    DECLARE_SUB_GROUP(sg);
    const uint begin = ends[level], end = ends[level + 1], width = 1 << log_width;
    const bool is_last_group = get_group_id(0) + 1 == get_num_groups(0);
    const ulong2 items = own_items((ulong)(end - begin) << log_width);
    const value_t earlier = total_of(sg, begin == end ? MAXIMUM : SUM, partials,
                                     begin == end ? get_num_groups(0) : get_group_id(0));
    const uint first_placed = end + (begin == end ? 0 : earlier);
    value_t placed = first_placed;
    if (begin == end && earlier != 0 && is_last_group) {
        if (get_local_id(0) == 0)
            keys[end] = (uint4)(end, 0, 0, ~(uint)earlier), vertices[~(uint)earlier].parent = end;
        ++placed;
    }
    for (ulong tile = items.s0; tile < items.s1; tile += GROUP_SIZE) {
        const ulong item = tile + sg.id * LANES + sg.lane;
        const uint position = begin + (min(item, items.s1 - 1) >> log_width),
                   parent = order[position];
        const index_t first = row_offsets[parent] + item % width;
        // A root's twins get the least hash, and so stay beside it.
        const uint parents_hash = vertices[parent].hash;
        uint bits = item < items.s1 ? children[item] : 0;
        for (uint to = group_scan(sg, popcount(bits), &placed); bits != 0; bits &= bits - 1) {
            const uint child = columns[first + (31 - clz(bits & -bits)) * width];
            keys[to++] = (uint4)(position, vertices[child].last_neighbours[level % 2],
                                 vertices[child].hash ^ parents_hash, child);
        }
    }
    if (is_last_group && get_local_id(0) == 0) ends[level + 2] = placed;
    barrier(CLK_GLOBAL_MEM_FENCE);

    // Each item counts the siblings before its vertex for itself.
    const ulong offers = (placed - first_placed) << log_width;
    for (ulong item = get_local_id(0); item < offers; item += GROUP_SIZE) {
        const uint listed = first_placed + (item >> log_width);
        const uint4 key = keys[listed];
        const index_t first = row_offsets[key.w] + item % width, row_end = row_offsets[key.w + 1];
        uint position = listed;
        for (uint k = listed; k > first_placed && keys[k - 1].x == key.x; --k)
            position -= is_before(key, keys[k - 1]);
        for (uint k = listed + 1; k < placed && keys[k].x == key.x; ++k)
            position += is_before(keys[k], key);
        if (item % width == 0) order[position] = key.w;
        for (index_t k = first; k < row_end; k += width) {
            atomic_min(&vertices[columns[k]].parent, position);
            atomic_max(&vertices[columns[k]].last_neighbours[1 - level % 2], position);
        }
    }
}

// The keys of the final order, for the n vertices that were reached. Within each window of
// positions, the long rows go last, as they would hold up a slice of short ones. Quadratic elements
// have both kinds side by side.
KERNEL void find_order_keys(ulong n, global const index_t* row_offsets, global const uint* order,
                            ulong window, ulong long_row, global index_t* keys) {
    FOR_EACH (position, n) {
        const uint row = order[position];
        const bool is_long = row_offsets[row + 1] - row_offsets[row] > long_row;
        keys[row] = position + (position / window + is_long) * window;
    }
}

// The order of the rows for one of their nodes, and the place of each row in it.
KERNEL void spread_over_nodes(ulong n, global const index_t* nodes, ulong block,
                              global index_t* rows, global index_t* places) {
    FOR_EACH (i, n) {
        const index_t row = nodes[i / block] * block + i % block;
        rows[i] = row, places[row] = i;
    }
}
)CL"};
}
