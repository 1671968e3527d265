// New orders for the rows and columns of a square matrix. Two rows are neighbours if either has an
// entry in the other's column. All of these wait.
#pragma once

#include "../host/cuthill_mckee.hpp"
#include "elementwise.hpp"
#include "transposed.hpp"
#include "triangular/schedule.hpp"

namespace sparsecl {
namespace detail {

/// The pattern of A + A^T.
inline csr_pattern neighbours_in(const csr_pattern& a) {
    require_square(a.rows, a.cols, "an ordering");
    const csr_pattern turned = transpose_pattern(a).pattern;
    const scalar zero = scalar::of(a.index(), 0);
    return add_matrices(zero, {a, a.columns}, zero, {turned, turned.columns}).pattern;
}

inline buffer colours_of(const csr_pattern& a) {
    const csr_pattern graph = neighbours_in(a);
    const trsv::ordered_nodes order(graph, {.cuts_long_rows = false});
    buffer colours = buffer::recycled(a.owner(), a.index(), a.rows);
    trsv::schedule(order, 1, false)
        .run({{}, a.index(), a.index()}, {kernels::trsv_colour}, "colour_rows", 1, order.nodes,
             graph.columns, colours);
    return colours;
}

inline buffer multicolour_order(const csr_pattern& a) {
    return sort(colours_of(a), a.rows).order;
}

/// The pattern on the host, with its columns again as values.
template <class Index>
host_csr<Index, Index> pattern_on_host(const csr_pattern& a) {
    return csr_arrays{a, a.columns}.to_host<Index, Index>();
}

} // namespace detail

/// For each row, the first colour from 0 that none of its earlier neighbours has.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::index_of<A>> colour_rows(const A& a) {
    return detail::access::wrap<vector<detail::index_of<A>>>(
        detail::colours_of(detail::storage_of(a).pattern));
}

/// The rows by those colours, for permute(). A triangle then has a level for each colour.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::index_of<A>> multicolour_order(const A& a) {
    return detail::access::wrap<vector<detail::index_of<A>>>(
        detail::multicolour_order(detail::storage_of(a).pattern));
}

/// An order for permute() that brings the entries near the diagonal. It is found on the host.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::index_of<A>> reverse_cuthill_mckee(const A& a) {
    using namespace detail;
    const auto graph = pattern_on_host<index_of<A>>(neighbours_in(storage_of(a).pattern));
    return {a.context(), cuthill_mckee(graph).order};
}

} // namespace sparsecl
