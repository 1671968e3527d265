// Shortest paths from one source, by Bellman and Ford's method on the vertices that changed.
#pragma once

#include "bfs.hpp"
#include "matrix_operations.hpp"
#include "negative_cycle.hpp"

namespace sparsecl {

/// The least weight of a path from `source` to each vertex, or infinity if there is none. An entry
/// (i, j) weighs the edge from i to j. Throws negative_cycle_error if the source reaches a cycle
/// of negative weight. Waits.
template <detail::sparse_format A>
requires std::floating_point<detail::value_of<A>>
[[nodiscard]] vector<detail::value_of<A>> shortest_paths(const A& a, std::size_t source) {
    using real = detail::value_of<A>;
    using index = detail::index_of<A>;
    constexpr real infinity = std::numeric_limits<real>::infinity();
    const auto start = detail::checked_source(a, source);
    if (detail::has_added_zeros(a)) return shortest_paths(without_added_zeros(a), source);
    const profile_scope scope(a.context(), "shortest paths");
    const detail::csr_pattern lent = detail::lend_pattern(a);
    const real lightest = reduce({{"min or NaN", "isnan(y) || y < x ? y : x"}, infinity}, a);
    if (!(lightest > -infinity))
        detail::fail<invalid_argument>({"a weight is NaN or minus infinity"});

    // Rounding to the nearest could make a cycle negative that is not.
    const semiring shortest = lightest < 0
                                  ? semiring(monoids::min(), {"plus", "sum_rounded_up(x, y)"})
                                  : semirings::min_plus();

    sparse_vector<real, index> changed(a.context(), a.rows(), {start}, {real{0}}, infinity);
    vector<real> distances = changed.to_dense();
    vector<index> rounds(a.context(), lightest < 0 ? a.rows() : 0);
    for (std::size_t round = 0; changed.nnz() != 0; ++round) {
        if (lightest < 0) {
            assign(static_cast<index>(round), rounds, changed);
            detail::require_no_negative_cycle(detail::oriented_of(a), round,
                                              detail::access::inside(distances),
                                              detail::access::inside(rounds));
        }
        changed = accumulate(ops::min(), multiply(shortest, changed, a), distances);
    }
    return distances;
}

/// Integer weights are taken as doubles.
template <detail::sparse_format A>
requires std::integral<detail::value_of<A>>
[[nodiscard]] vector<double> shortest_paths(const A& a, std::size_t source) {
    return shortest_paths(map<double>(ops::identity(), a), source);
}

} // namespace sparsecl
