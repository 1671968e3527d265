// Finds a negative cycle long before Bellman and Ford's bound on the rounds would.
#pragma once

#include "oriented.hpp"

namespace sparsecl::detail {

/// For a round that still lowered a distance. Looking costs about as much as a few rounds.
void require_no_negative_cycle(oriented graph, std::size_t round, const buffer& distances,
                               const buffer& rounds);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "negative_cycle.ipp"
#endif
