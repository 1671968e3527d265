// Incomplete Cholesky without fill, for symmetric or Hermitian matrices that are positive definite
// (Meijerink and Van der Vorst, "An iterative solution method for linear systems of which the
// coefficient matrix is a symmetric M-matrix", 1977).
#pragma once

#include "factor_options.hpp"
#include "incomplete_factors.hpp"

namespace sparsecl {
namespace detail {

operator_ptr make_ic0(const sparse_storage& a, const factor_options& options);

} // namespace detail

/// Reads only A's lower triangle. It is held without roots, as L and U = D L^H.
template <floating_value Value, index_value Index = std::int32_t>
class ic0 : public detail::factors_handle<Value, Index> {
public:
    using library_type = ic0;

    /// Throws pivot_error if a pivot is not positive. Waits.
    template <detail::format_of<Value, Index> A>
    explicit ic0(const A& a, const factor_options& options = {})
        : ic0::factors_handle(detail::make_ic0(detail::storage_of(a), options)) {}
};

template <detail::floating_format A>
ic0(const A&, factor_options = {}) -> ic0<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "ic0.ipp"
#endif
