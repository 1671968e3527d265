#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cycles{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/graph/cycles.cl"
// Looks for a negative cycle among the edges that explain the distances so far: a work-item per
// vertex. A cycle of edges that each shorten or equal the distance at their end weighs at most
// zero, and less if one shortens it.

// A link is the vertex that it leads back to, doubled, plus 1 if an edge on the way shortens.
// Row j has the edges into j. An edge that only equals counts if its start had its distance in an
// earlier round, so that cycles of weight zero hide no others.
KERNEL void link_back(ulong n, CSR_MATRIX, global const value_t* distances,
                      global const index_t* rounds, global index_t* links) {
    FOR_EACH (j, n) {
        index_t link = 2 * j;
        value_t least = distances[j];
        for (index_t k = row_offsets[j]; k < row_offsets[j + 1]; ++k) {
            const value_t length = sum_rounded_up(distances[columns[k]], values[k]);
            if (length < least)
                link = 2 * columns[k] + 1, least = length;
            else if (link == 2 * j && length == least && isfinite(length) &&
                     rounds[columns[k]] < rounds[j])
                link = 2 * columns[k];
        }
        links[j] = link;
    }
}

KERNEL void double_links(ulong n, global const index_t* links, global index_t* longer) {
    FOR_EACH (j, n) longer[j] = links[links[j] / 2] | links[j] % 2;
}

// Links of n steps or more end on a cycle, and from there go all the way round it.
KERNEL void flag_cycles(ulong n, global const index_t* links, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    bool is_found = false;
    FOR_EACH (j, n) is_found |= links[links[j] / 2] % 2;
    store_partial(sg, MAXIMUM, is_found, partials);
}
)CL"};
}
