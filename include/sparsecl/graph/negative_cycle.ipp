// The bodies of negative_cycle.hpp.
#pragma once

#include "negative_cycle.hpp"

#include <bit>

#include SPARSECL_KERNELS(graph/cycles.cl)

namespace sparsecl::detail {

/// Whether the distances so far prove that there is one. `rounds` says when each last fell. Waits.
SPARSECL_NOINLINE inline bool shows_negative_cycle(oriented graph, const buffer& distances,
                                                   const buffer& rounds) {
    const context& ctx = graph.owner();
    const csr_arrays into = graph.turned().storage().arrays();
    const program_key program = into.program(kernels::cycles);
    const std::size_t n = distances.size();
    buffer links = buffer::scratch(ctx, program.index, n);
    buffer longer = buffer::scratch(ctx, program.index, n);
    map(ctx, program, "link_back", n, into, distances, rounds, links);
    for (std::size_t steps = 1; steps < n; steps *= 2) {
        map(ctx, program, "double_links", n, links, longer);
        std::swap(links, longer);
    }
    const buffer partials = make_partials(ctx, program.value);
    map(ctx, program, "flag_cycles", n, links, partials);
    return any_flag(partials, groups_for(ctx, n));
}

SPARSECL_BODY void require_no_negative_cycle(oriented graph, std::size_t round,
                                             const buffer& distances, const buffer& rounds) {
    const bool looks = round >= 8 && std::has_single_bit(round);
    if (round >= distances.size() || (looks && shows_negative_cycle(graph, distances, rounds)))
        fail<negative_cycle_error>(
            {"the source reaches a negative cycle, so there are no shortest paths"});
}

} // namespace sparsecl::detail
