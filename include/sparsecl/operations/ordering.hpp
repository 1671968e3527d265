// New orders for the rows and columns of a square matrix. Two rows are neighbours if either has an
// entry in the other's column. All of these wait.
#pragma once

#include "../formats/format.hpp"
#include "../formats/wide_copy.hpp"

namespace sparsecl {
namespace detail {

/// The pattern of A + A^T.
csr_pattern neighbours_in(const csr_pattern& a);

buffer colours_of(const csr_pattern& a);

buffer multicolour_order(const csr_pattern& a);

/// The pattern on the host, with its columns again as values.
wide_csr<std::int64_t> pattern_on_host(const csr_pattern& a);

buffer cuthill_mckee_order(const csr_pattern& a);

} // namespace detail

/// For each row, the first colour from 0 that none of its earlier neighbours has.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::index_of<A>> colour_rows(const A& a) {
    return detail::access::wrap<vector<detail::index_of<A>>>(
        detail::colours_of(detail::storage_of(a).csr()));
}

/// The rows by those colours, for permute(). A triangle then has a level for each colour.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::index_of<A>> multicolour_order(const A& a) {
    return detail::access::wrap<vector<detail::index_of<A>>>(
        detail::multicolour_order(detail::storage_of(a).csr()));
}

/// An order for permute() that brings the entries near the diagonal. It is found on the host.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::index_of<A>> reverse_cuthill_mckee(const A& a) {
    return detail::access::wrap<vector<detail::index_of<A>>>(
        detail::cuthill_mckee_order(detail::storage_of(a).csr()));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "ordering.ipp"
#endif
