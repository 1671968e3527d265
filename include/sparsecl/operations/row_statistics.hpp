// A number for each row of a sparse matrix: its norm, or its diagonal element.
#pragma once

#include "../formats/format.hpp"

namespace sparsecl {

enum class norm_kind : std::uint8_t { one, two, infinity };

namespace detail {

buffer row_norms(const row_reader& a, norm_kind kind);

} // namespace detail

/// Each row's norm, without overflow or underflow on the way. The first call for a pattern waits.
template <detail::floating_format A>
auto row_norms(const A& a, norm_kind kind) {
    return detail::access::wrap<vector<detail::real_of<detail::value_of<A>>>>(
        detail::row_norms(detail::storage_of(a).reader(), kind));
}

/// The elements (i, i), with zeros for those that are not stored.
template <detail::sparse_format A>
vector<detail::value_of<A>> extract_diagonal(const A& a) {
    return detail::access::wrap<vector<detail::value_of<A>>>(detail::storage_of(a).diagonal());
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "row_statistics.ipp"
#endif
