// Breadth-first search.
#pragma once

#include "../opencl/profiling.hpp"
#include "../operations/extraction.hpp"
#include "../operations/spgemm.hpp"
#include "products.hpp"
#include "vector_operations.hpp"

namespace sparsecl {
namespace detail {

/// Returns the source as an index.
template <sparse_format A>
index_of<A> checked_source(const A& a, std::size_t source) {
    require_square(a.rows(), a.cols(), "a search");
    if (source >= a.rows())
        fail<invalid_argument>({"the source ", source, " (counted from 0) is outside a graph of ",
                                a.rows(), " vertices"});
    return static_cast<index_of<A>>(source);
}

} // namespace detail

/// The fewest edges from `source` to each vertex, or -1 if there is no path. A stored entry (i, j)
/// is an edge from i to j. Waits.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::index_of<A>> bfs(const A& a, std::size_t source) {
    using index = detail::index_of<A>;
    const index start = detail::checked_source(a, source);
    if (detail::has_added_zeros(a)) return bfs(without_added_zeros(a), source);
    const profile_scope scope(a.context(), "bfs");
    const detail::csr_pattern lent = detail::lend_pattern(a);
    const semiring reach(monoids::logical_or(), ops::pair());

    sparse_vector<index, index> depths(a.context(), a.rows(), -1);
    sparse_vector<std::int32_t, index> frontier(a.context(), a.rows(), {start}, {1});
    for (index depth = 0; frontier.nnz() != 0; ++depth) {
        assign(depth, depths, frontier);
        frontier = multiply(reach, frontier, a, complement(depths));
    }
    return depths.to_dense();
}

} // namespace sparsecl
