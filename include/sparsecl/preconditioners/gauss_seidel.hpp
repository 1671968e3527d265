// Gauss-Seidel and SSOR, as exact solves with the triangles of A = L + D + U.
#pragma once

#include "../formats/storage.hpp"
#include "../operations/triangular_solver.hpp"
#include "../solvers/operator_handle.hpp"

namespace sparsecl {

struct relaxation_options {
    /// Between 0 and 2; over 1 it over-relaxes.
    double weight = 1;
    /// Takes the rows in multicolour_order(), which has few levels.
    bool multicolour = false;
};

namespace detail {

operator_ptr make_gauss_seidel(const sparse_storage& a, triangle part,
                               const relaxation_options& options);

operator_ptr make_ssor(const sparse_storage& a, const relaxation_options& options);

} // namespace detail

/// M = D / weight + L, a forward sweep, or with the upper triangle a backward one. It is not
/// symmetric.
template <floating_value Value, index_value Index = std::int32_t>
class gauss_seidel : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = gauss_seidel;

    /// Throws pivot_error for a diagonal entry that cannot be divided by. Waits.
    template <detail::format_of<Value, Index> A>
    explicit gauss_seidel(const A& a, triangle part = triangle::lower,
                          const relaxation_options& options = {})
        : gauss_seidel::refreshable_handle(
              detail::make_gauss_seidel(detail::storage_of(a), part, options)) {}
};

/// A forward sweep and then a backward one. It is symmetric and definite if A is.
template <floating_value Value, index_value Index = std::int32_t>
class ssor : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = ssor;

    /// Throws pivot_error for a diagonal entry that cannot be divided by. Waits.
    template <detail::format_of<Value, Index> A>
    explicit ssor(const A& a, const relaxation_options& options = {})
        : ssor::refreshable_handle(detail::make_ssor(detail::storage_of(a), options)) {}
};

template <detail::floating_format A>
gauss_seidel(const A&, triangle = {}, relaxation_options = {})
    -> gauss_seidel<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
ssor(const A&, relaxation_options = {}) -> ssor<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "gauss_seidel.ipp"
#endif
