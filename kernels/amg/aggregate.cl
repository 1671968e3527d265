#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_aggregate{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/amg/aggregate.cl"
// Aggregation by a maximal independent set of distance two, a work-item per node.
//
// Each node draws a key. In each round, one whose key is the largest within two ties becomes a
// root, and one with a root that near drops out. The keys depend on the nodes' numbers alone.

#define OUT 0U
#define ROOT (~0U)

#define FOR_EACH_TIE(entry, node)                                                                  \
    for (index_t entry = row_offsets[node], end = row_offsets[node + 1]; entry < end; ++entry)

INLINE uint largest_near(global const index_t* row_offsets, global const index_t* columns,
                         ulong node, global const uint* keys) {
    uint largest = keys[node];
    FOR_EACH_TIE (entry, node) largest = max(largest, keys[columns[entry]]);
    return largest;
}

// Each step of the hash is one-to-one on 31 bits, so neighbours' keys differ. `shift` makes a
// node's number global.
KERNEL void draw_keys(CSR_MATRIX, ulong shift, global uint* keys, global uint* best_near) {
    FOR_EACH (node, size.s0) {
        const uint low = 0x7fffffff;
        uint bits = ((uint)(node + shift) + 1) * 2654435761U & low;
        bits = (bits ^ bits >> 15) * 2246822519U & low;
        bits = (bits ^ bits >> 13) * 3266489917U & low;
        const bool is_alone = row_offsets[node + 1] - row_offsets[node] < 2;
        keys[node] = is_alone ? OUT : 1 + (bits ^ bits >> 16);
        best_near[node] = 1;
    }
}

KERNEL void spread_keys(CSR_MATRIX, global const uint* keys, global uint* best_near,
                        global uint* undecided) {
    if (get_global_id(0) == 0) *undecided = 0;
    FOR_EACH (node, size.s0)
        if (best_near[node] != ROOT && best_near[node] != OUT) // those are final
            best_near[node] = largest_near(row_offsets, columns, node, keys);
}

KERNEL void decide_roots(CSR_MATRIX, global const uint* best_near, global uint* keys,
                         global uint* undecided) {
    DECLARE_SUB_GROUP(sg);
    bool is_left = false;
    FOR_EACH (node, size.s0) {
        const uint own = keys[node];
        if (own == OUT || own == ROOT) continue;
        const uint best = largest_near(row_offsets, columns, node, best_near);
        keys[node] = best == own ? ROOT : best == ROOT ? OUT : own;
        is_left |= best != own && best != ROOT;
    }
    if (group_reduce(sg, MAXIMUM, is_left) != 0 && get_local_id(0) == 0) atomic_or(undecided, 1);
}

KERNEL void flag_roots(CSR_MATRIX, global const uint* keys, global index_t* flags) {
    FOR_EACH (node, size.s0) flags[node] = keys[node] == ROOT;
}

// `places` is the scan of those flags.
KERNEL void number_roots(CSR_MATRIX, global const index_t* places, global index_t* aggregates) {
    FOR_EACH (node, size.s0)
        aggregates[node] = places[node + 1] != places[node] ? places[node] : NO_INDEX;
}

// A node without an aggregate takes the one to which its ties sum highest. Summing is done for the
// first few that it meets, which are all on a mesh; after them a single tie must be stronger.
KERNEL void join_neighbours(CSR_MATRIX, global const index_t* old, global index_t* aggregates) {
    enum { KEPT = 4 };
    FOR_EACH (node, size.s0) {
        index_t chosen = old[node], seen[KEPT];
        float best = 0, sums[KEPT];
        UNROLLED for (uint k = 0; k < KEPT; ++k) seen[k] = NO_INDEX, sums[k] = 0;
        if (chosen == NO_INDEX) {
            FOR_EACH_TIE (entry, node) {
                const index_t other = old[columns[entry]];
                float sum = values[entry];
                bool is_placed = other == NO_INDEX;
                UNROLLED for (uint k = 0; k < KEPT; ++k) {
                    if (is_placed || (seen[k] != other && seen[k] != NO_INDEX)) continue;
                    seen[k] = other, sum = sums[k] += sum, is_placed = true;
                }
                if (other != NO_INDEX && sum > best) best = sum, chosen = other;
            }
        }
        aggregates[node] = chosen;
    }
}
)CL"};
}
