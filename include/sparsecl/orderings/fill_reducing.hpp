// Orders that keep the factors of a square matrix sparse. Two rows are neighbours if either has an
// entry in the other's column. Both wait, and give the same order on every run.
#pragma once

#include "../formats/format.hpp"
#include "../formats/storage.hpp"

namespace sparsecl {
namespace detail {

buffer fill_reducing_order(const csr_pattern& a, bool dissects);

} // namespace detail

/// An order for permute(), by approximate minimum degree. It is found on the host.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::index_of<A>> minimum_degree(const A& a) {
    return detail::access::wrap<vector<detail::index_of<A>>>(
        detail::fill_reducing_order(detail::storage_of(a).csr(), false));
}

/// The same by nested dissection. The device coarsens the graph, and the host's threads cut it.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::index_of<A>> nested_dissection(const A& a) {
    return detail::access::wrap<vector<detail::index_of<A>>>(
        detail::fill_reducing_order(detail::storage_of(a).csr(), true));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "fill_reducing.ipp"
#endif
