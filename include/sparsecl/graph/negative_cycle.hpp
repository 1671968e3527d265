// Finds a negative cycle long before Bellman and Ford's bound on the rounds would.
#pragma once

#include "oriented.hpp"

namespace sparsecl::detail {

/// To be called for each round that still lowered a distance. A search for a cycle costs about as
/// much as a few rounds, so only some of the calls make one.
void require_no_negative_cycle(oriented graph, std::size_t round, const buffer& distances,
                               const buffer& rounds);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "negative_cycle.ipp"
#endif
