// The block triangular preconditioner for saddle points (Elman, Silvester and Wathen, "Finite
// elements and fast iterative solvers", 2014).
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"

namespace sparsecl {
namespace detail {

/// `mass` may be null. Without factories, the blocks get multigrid, and a mass matrix FSAI. Waits.
operator_ptr make_schur(const sparse_storage& a, std::size_t split, const sparse_storage* mass,
                        const preconditioner_factory& velocity = {},
                        const preconditioner_factory& pressure = {});

/// The first row with a zero on the diagonal, or else the number of rows. Waits.
std::size_t first_zero_on_diagonal(const sparse_storage& a);

} // namespace detail

/// For A = [F B; C D], M = [F B; 0 S], with a multigrid cycle for F and an approximation S of the
/// Schur complement D - C F^-1 B. It is not symmetric.
template <floating_value Value, index_value Index = std::int32_t>
class schur : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = schur;

    /// F has the first `split` rows. S comes from a least-squares commutator, which follows
    /// convection and needs nothing but A. Waits.
    template <detail::format_of<Value, Index> A>
    schur(const A& a, std::size_t split)
        : schur::refreshable_handle(detail::make_schur(detail::storage_of(a), split, nullptr)) {}

    /// S is a multiple of the pressures' mass matrix, which suits Stokes flow. The factor is found
    /// from A. Waits.
    template <detail::format_of<Value, Index> A, detail::format_of<Value, Index> Mass>
    schur(const A& a, std::size_t split, const Mass& mass)
        : schur::refreshable_handle(
              detail::make_schur(detail::storage_of(a), split, &detail::storage_of(mass))) {}
};

template <detail::floating_format A, class... Mass>
schur(const A&, std::size_t, const Mass&...) -> schur<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "schur.ipp"
#endif
