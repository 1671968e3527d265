// The constrained pressure residual preconditioner of reservoir simulation (Wallis, "Incomplete
// Gaussian elimination as a preconditioning for generalized conjugate gradient acceleration",
// 1983), with the quasi-IMPES weights of Lacroix, Vassilevski and Wheeler (2001).
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"

namespace sparsecl {

struct cpr_options {
    /// Which of a cell's unknowns is its pressure, counted from 0.
    std::size_t pressure_index = 0;
    /// Of the second stage. One carries a saturation along only two of the flow's turns, which is
    /// too few for a long time step.
    std::size_t sweeps = 4;
};

namespace detail {

/// Without factories, the stages are multigrid and ILU(0). Waits.
operator_ptr make_cpr(const sparse_storage& a, std::size_t block, const cpr_options& options,
                      const preconditioner_factory& pressure = {},
                      const preconditioner_factory& second_stage = {});

} // namespace detail

/// A multigrid cycle on an equation for the pressures, and then sweeps of block ILU(0) on the whole
/// system.
template <floating_value Value, index_value Index = std::int32_t>
class cpr : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = cpr;

    /// A cell's `block_size` unknowns lie next to each other. Throws pivot_error for a diagonal
    /// block that is singular. Waits.
    template <detail::format_of<Value, Index> A>
    cpr(const A& a, std::size_t block_size, const cpr_options& options = {})
        : cpr::refreshable_handle(detail::make_cpr(detail::storage_of(a), block_size, options)) {}
};

template <detail::floating_format A>
cpr(const A&, std::size_t, cpr_options = {}) -> cpr<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "cpr.ipp"
#endif
