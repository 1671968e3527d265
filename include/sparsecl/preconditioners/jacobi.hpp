// The Jacobi preconditioner: divides by the matrix's diagonal.
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"

namespace sparsecl {

struct jacobi_options {
    double weight = 1;
    /// Each diagonal element takes the magnitude of its row's 1-norm. As a smoother it then
    /// converges for every definite matrix, without a weight.
    bool l1 = false;
};

namespace detail {

/// Waits.
buffer inverse_diagonal(const sparse_storage& a, const jacobi_options& options,
                        std::string_view who);

operator_ptr make_jacobi(const sparse_storage& a, const jacobi_options& options);

} // namespace detail

/// M = D / weight
template <floating_value Value, index_value Index = std::int32_t>
class jacobi : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = jacobi;

    /// Throws pivot_error for a diagonal entry that is missing, zero or not finite. Waits.
    template <detail::format_of<Value, Index> A>
    explicit jacobi(const A& a, const jacobi_options& options = {})
        : jacobi::refreshable_handle(detail::make_jacobi(detail::storage_of(a), options)) {}
};

template <detail::floating_format A>
jacobi(const A&, jacobi_options = {}) -> jacobi<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "jacobi.ipp"
#endif
