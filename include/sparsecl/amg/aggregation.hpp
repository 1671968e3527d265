// Groups the nodes of a graph into aggregates, around the roots of a maximal independent set of
// distance two (Bell, Dalton and Olson, "Exposing fine-grained parallelism in algebraic multigrid
// methods", 2012). Its keys are hashed, so every run gives the same.
#pragma once

#include "../formats/storage.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(amg/aggregate.cl)

namespace sparsecl::detail::multigrid {

struct aggregates {
    /// Each node's aggregate, or -1.
    buffer of_nodes;
    std::size_t count = 0;
    /// The same for the roots alone.
    buffer of_roots{};
};

/// See kernels/amg/aggregate.cl. Waits.
inline aggregates aggregate(const csr_arrays& ties, const csr_arrays& strong) {
    const context& ctx = strong.pattern.owner();
    const std::size_t n = strong.pattern.rows;
    const program_key program = strong.program(kernels::amg_aggregate);
    const auto over_nodes = [&](const char* name, const csr_arrays& graph, const auto&... others) {
        launch(ctx, program, name, groups_for_each(ctx, n), graph, others...);
    };

    const buffer keys = buffer::scratch(ctx, tag_of<std::int32_t>, n);
    const buffer best_near = buffer::scratch(ctx, keys.type(), n);
    const buffer undecided = buffer::scratch(ctx, keys.type(), 1);
    over_nodes("draw_keys", strong, keys, best_near);
    do {
        for (int round = 0; round < 4; ++round) {
            over_nodes("spread_keys", strong, keys, best_near, undecided);
            over_nodes("decide_roots", strong, best_near, keys, undecided);
        }
    } while (undecided.to_host<std::uint32_t>()[0] != 0);

    buffer spare = buffer::scratch(ctx, strong.pattern.index(), n + 1);
    over_nodes("flag_roots", strong, keys, spare);
    aggregates found{buffer::scratch(ctx, spare.type(), n + 1), scan_to_total(spare)};
    found.of_roots = buffer::scratch(ctx, spare.type(), n + 1);
    over_nodes("number_roots", strong, spare, found.of_roots);
    // Two strong ties lead from any node that has one to a root. The others take what they have.
    over_nodes("join_neighbours", strong, found.of_roots, found.of_nodes);
    for (const csr_arrays* graph : {&strong, &ties, &ties}) {
        over_nodes("join_neighbours", *graph, found.of_nodes, spare);
        std::swap(found.of_nodes, spare);
    }
    return found;
}

} // namespace sparsecl::detail::multigrid
