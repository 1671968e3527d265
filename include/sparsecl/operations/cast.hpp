// Copies of vectors and sparse matrices in another precision, or as complex ones.
#pragma once

#include "../formats/csr_matrix.hpp"

namespace sparsecl {
namespace detail {

void cast_range(const strided& from, const strided& to);

buffer cast_copy(const strided& from, type_tag type);

csr_arrays cast_copy(const csr_arrays& a, type_tag type);

/// No imaginary part is dropped.
template <class From, class To>
concept castable_to = floating_value<From> && floating_value<To> &&
    (is_complex<To> || !is_complex<From>);

} // namespace detail

/// A CSR matrix that shares A's pattern, with each value rounded to the nearest `To`. One beyond
/// its range becomes infinite.
template <class To, detail::sparse_format A>
requires detail::castable_to<detail::value_of<A>, To>
[[nodiscard]] csr_matrix<To, detail::index_of<A>> cast(const A& a) {
    using namespace detail;
    return result_like<csr_matrix<To, index_of<A>>>(cast_copy(storage_of(a).arrays(), tag_of<To>));
}

template <class To, detail::any_vector X>
requires detail::castable_to<detail::value_of<X>, To>
[[nodiscard]] vector<To> cast(const X& x) {
    using namespace detail;
    return access::wrap<vector<To>>(cast_copy(range_of(x), tag_of<To>));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "cast.ipp"
#endif
