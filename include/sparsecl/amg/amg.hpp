// Algebraic multigrid, set up, refreshed and applied on the device.
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"
#include "options.hpp"

namespace sparsecl {
namespace detail {

/// `near_null` may be null. A factory that is given replaces the smoother of the options, or the
/// exact solve on the coarsest level. A may be spread over processes. Waits.
operator_ptr make_amg(const sparse_storage& a, const amg_options& options,
                      const dense_block* near_null, const preconditioner_factory& smoother = {},
                      const preconditioner_factory& coarsest = {});

/// If the kernel cache is cold, starts a thread on the programs that multigrid will want. The end
/// of the result waits for it.
[[nodiscard]] std::shared_ptr<const void> compile_ahead_for_amg(const sparse_storage& a,
                                                                std::size_t block_size);

/// Whether a matrix looks like diffusion, elasticity or transport, apart from boundary rows. Waits.
bool suits_multigrid(const sparse_storage& a);

/// For what make_amg() made.
amg_summary summary_of(const linear_operator& m);

/// For what it made of a Hermitian matrix: whether the coarse levels look positive definite to
/// their smoothers, and the coarsest is. Waits.
bool has_definite_levels(const linear_operator& m);

} // namespace detail

/// Applying it runs one cycle. It is symmetric and definite if A is, unless ILU(0) or AIR is named.
/// refresh() keeps the choices and the patterns of all levels.
template <floating_value Value, index_value Index = std::int32_t>
class amg : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = amg;

    /// Throws pivot_error for a diagonal entry that cannot be divided by, unless its whole row is
    /// zero and the smoother is neither Gauss-Seidel nor ILU(0). Waits.
    template <detail::format_of<Value, Index> A>
    explicit amg(const A& a, const amg_options& options = {})
        : amg::refreshable_handle(detail::make_amg(detail::storage_of(a), options, nullptr)) {}

    /// The columns of `near_null_space` are what A nearly maps to zero, such as rigid_body_modes().
    template <detail::format_of<Value, Index> A>
    amg(const A& a, const dense_view<const Value>& near_null_space, const amg_options& options = {})
        : amg::refreshable_handle(detail::make_amg(detail::storage_of(a), options,
                                                   &detail::access::inside(near_null_space))) {}

    [[nodiscard]] amg_summary summary() const { return detail::summary_of(this->held()); }
};

template <detail::floating_format A>
amg(const A&, amg_options = {}) -> amg<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A, detail::any_dense Vectors>
amg(const A&, const Vectors&, amg_options = {}) -> amg<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "amg.ipp"
#endif
