// Chebyshev's polynomial in D^-1 A, for a symmetric or Hermitian A that is definite.
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"

namespace sparsecl {

struct chebyshev_options {
    /// Of the polynomial that multiplies the error. It takes one product fewer.
    std::size_t degree = 3;
    /// The eigenvalues from the largest over this up to the largest are damped most.
    double range = 30;
    /// Of D^-1 A, or a bound on it. With 0 it is estimated from each matrix that is given.
    double largest_eigenvalue = 0;
};

namespace detail {

operator_ptr make_chebyshev(const sparse_storage& a, const chebyshev_options& options);

/// For what make_chebyshev() made.
double largest_eigenvalue_of(const linear_operator& m);

} // namespace detail

/// Keeps a copy of A's values, in A's format. It is symmetric and definite if A is.
template <floating_value Value, index_value Index = std::int32_t>
class chebyshev : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = chebyshev;

    /// Throws pivot_error for a diagonal entry that cannot be divided by. Waits.
    template <detail::format_of<Value, Index> A>
    explicit chebyshev(const A& a, const chebyshev_options& options = {})
        : chebyshev::refreshable_handle(detail::make_chebyshev(detail::storage_of(a), options)) {}

    /// The one that was given, or else the estimate with a tenth added.
    [[nodiscard]] double largest_eigenvalue() const {
        return detail::largest_eigenvalue_of(this->held());
    }
};

template <detail::floating_format A>
chebyshev(const A&, chebyshev_options = {}) -> chebyshev<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "chebyshev.ipp"
#endif
