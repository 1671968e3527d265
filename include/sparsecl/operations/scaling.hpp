// Scales the rows or the columns of a sparse matrix in place.
#pragma once

#include "../formats/format.hpp"
#include "../formats/storage.hpp"

namespace sparsecl {
namespace detail {

/// A vector of the matrix's value type or, for a complex one, of its real type.
template <class Vector, class Matrix>
concept factors_for = any_vector<Vector> &&
    (std::same_as<value_of<Vector>, value_of<Matrix>> ||
     std::same_as<value_of<Vector>, real_of<value_of<Matrix>>>);

void scale_entries(sparse_storage& a, const strided& factors, bool by_column);

} // namespace detail

/// A = diag(factors) A, enqueued. The first call for a pattern waits.
template <detail::writable_format A, detail::factors_for<A> Vector>
void scale_rows(const Vector& factors, A& a) {
    detail::scale_entries(detail::storage_of(a), detail::range_of(factors), false);
}

/// A = A diag(factors)
template <detail::writable_format A, detail::factors_for<A> Vector>
void scale_columns(const Vector& factors, A& a) {
    detail::scale_entries(detail::storage_of(a), detail::range_of(factors), true);
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "scaling.ipp"
#endif
