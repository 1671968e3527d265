// Counts the triangles of a graph with a masked product.
#pragma once

#include "../opencl/profiling.hpp"
#include "../operations/elementwise.hpp"
#include "../operations/extraction.hpp"
#include "../operations/scaling.hpp"
#include "../operations/spgemm.hpp"
#include "matrix_operations.hpp"
#include "products.hpp"

namespace sparsecl {
namespace detail {

/// Each undirected edge once, towards the end with more neighbours. That keeps all rows short.
template <sparse_format A>
auto edges_by_degree(const A& a) {
    require_square(a.rows(), a.cols(), "counting triangles");
    auto from = sparsecl::map<index_of<A>>(ops::one(), a);
    if (!has_symmetric_pattern(a)) from = sparsecl::map(ops::one(), add(from, transposed(from)));
    auto to = from.clone();
    const auto degrees = sparsecl::reduce_rows(monoids::plus(), from);
    scale_rows(degrees, from);
    scale_columns(degrees, to);
    return select({"upwards", "x > 0 || (x == 0 && j > i)"}, add(-1, from, 1, to));
}

/// For each edge, the number of paths of two steps beside it.
template <class A, class Edges>
auto detours(const A& first_steps, const Edges& edges) {
    return multiply_masked({monoids::plus(), ops::pair()}, first_steps, edges, edges);
}

} // namespace detail

/// Of the undirected graph with an edge for each stored entry off the diagonal. Waits.
template <detail::sparse_format A>
[[nodiscard]] std::int64_t count_triangles(const A& a) {
    if (detail::has_added_zeros(a)) return count_triangles(without_added_zeros(a));
    const profile_scope scope(a.context(), "triangles");
    const auto edges = detail::edges_by_degree(a);
    return reduce<std::int64_t>(monoids::plus(), detail::detours(edges, edges));
}

/// How many of them each vertex is a corner of. Waits.
template <detail::sparse_format A>
[[nodiscard]] vector<std::int64_t> count_triangles_by_vertex(const A& a) {
    if (detail::has_added_zeros(a)) return count_triangles_by_vertex(without_added_zeros(a));
    const profile_scope scope(a.context(), "triangles");
    const auto edges = detail::edges_by_degree(a);
    // A triangle is i -> k -> j beside i -> j, and k <- i -> j beside k -> j.
    const auto ends = map<std::int64_t>(ops::identity(), detail::detours(edges, edges));
    const auto middles =
        map<std::int64_t>(ops::identity(), detail::detours(transposed(edges), edges));
    return elementwise_union(ops::plus(), reduce_rows(monoids::plus(), add(ends, middles)),
                             reduce_columns(monoids::plus(), ends));
}

} // namespace sparsecl
