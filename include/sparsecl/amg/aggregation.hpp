// Groups the nodes of a graph into aggregates, around the roots of a maximal independent set of
// distance two (Bell, Dalton and Olson, "Exposing fine-grained parallelism in algebraic multigrid
// methods", 2012). Its keys are hashed, so every run gives the same.
#pragma once

#include "../operations/index_space.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(amg/aggregate.cl)

namespace sparsecl::detail::multigrid {

struct aggregates {
    index_space nodes;
    /// An aggregate belongs to the process that owns its root.
    index_space all;
    /// Each node's aggregate, or -1.
    buffer of_nodes;
    /// -1 for all but the roots.
    buffer of_roots;
};

/// See kernels/amg/aggregate.cl. They do not depend on how the nodes are spread. Waits.
inline aggregates aggregate(const csr_arrays& ties, const csr_arrays& strong) {
    const context& ctx = strong.pattern.owner();
    const index_space nodes = row_space(strong.pattern);
    const std::size_t n = nodes.size;
    const program_key program = strong.program(kernels::amg_aggregate);
    const auto over_nodes = [&](const char* name, const csr_arrays& graph, const auto&... others) {
        launch(ctx, program, name, groups_for_each(ctx, n), graph, others...);
    };

    const buffer keys = buffer::scratch(ctx, tag_of<std::int32_t>, n);
    const buffer best_near = buffer::scratch(ctx, keys.type(), n);
    const buffer undecided = buffer::scratch(ctx, keys.type(), 1);
    undecided.set_to_zero(); // a process without rows may launch nothing
    over_nodes("draw_keys", strong, nodes.global_shift(), keys, best_near);
    nodes.share(keys);
    do {
        for (int round = 0; round < 4; ++round) {
            over_nodes("spread_keys", strong, keys, best_near, undecided);
            nodes.share(best_near);
            over_nodes("decide_roots", strong, best_near, keys, undecided);
            nodes.share(keys);
        }
    } while (holds_anywhere(nodes.ranks(), undecided.to_host<std::uint32_t>()[0] != 0));

    buffer spare = buffer::scratch(ctx, strong.pattern.index(), n + 1);
    over_nodes("flag_roots", strong, keys, spare);
    aggregates found{nodes, nodes.subset(spare, scan_to_total(spare)),
                     buffer::scratch(ctx, spare.type(), n + 1),
                     buffer::scratch(ctx, spare.type(), n + 1)};
    over_nodes("number_roots", strong, spare, found.of_roots);
    const auto join = [&](const csr_arrays& graph, const buffer& old) {
        over_nodes("join_neighbours", graph, old, spare);
        found.all = nodes.share_indices(spare, found.all);
        std::swap(found.of_nodes, spare);
    };
    // Two strong ties lead from any node that has one to a root. The others take what they have.
    join(strong, found.of_roots);
    for (const csr_arrays* graph : {&strong, &ties, &ties}) join(*graph, found.of_nodes);
    return found;
}

} // namespace sparsecl::detail::multigrid
