// Solves many small systems with one pattern, each in a work-group of its own (Aggarwal and others,
// "Batched sparse iterative solvers for computational chemistry simulations on GPUs", 2021).
#pragma once

#include "../automatic/linear_solver.hpp"
#include "batch_report.hpp"

namespace sparsecl {
namespace detail::batch {

class plan;

std::shared_ptr<const plan> make_plan(const sparse_storage& pattern, std::size_t count,
                                      const settings& given, const solve_options& options);

std::string method_of(const plan& made);

/// Each operand has a row for each system.
std::vector<batch_report> solve(const plan& made, const dense_block& values, const dense_block& b,
                                const dense_block& x);

/// Each operand has one system after the other.
std::vector<batch_report> solve(const plan& made, const strided& values, const strided& b,
                                const strided& x);

} // namespace detail::batch

/// For systems of up to 4096 rows. Each stops by its own true residual, and spoils no other.
template <floating_value Value>
class batch_solver {
public:
    /// It reads only the pattern of the matrix. The settings may name `solver` (cg, bicgstab, or lu
    /// up to 64 rows), `precond` (none, jacobi or ilu0), `tol`, `abs-tol` and `max-iterations`.
    /// Waits.
    template <index_value Index>
    batch_solver(const csr_matrix<Value, Index>& pattern, std::size_t count,
                 const settings& given = {}, const solve_options& options = usual_options<Value>())
        : plan_(detail::batch::make_plan(detail::storage_of(pattern), count, given, options)) {}

    /// Row i of `values` has the entries of system i in the pattern's order, and row i of `b` its
    /// right side. Starts from the `x` that is passed. Failure to converge is a status. Waits.
    std::vector<batch_report> solve(const dense_view<const Value>& values,
                                    const dense_view<const Value>& b,
                                    const dense_view<Value>& x) const {
        using detail::block_of;
        return detail::batch::solve(held(), block_of(values), block_of(b), block_of(x));
    }

    /// The same for vectors that have one system after the other.
    std::vector<batch_report> solve(const vector_view<const Value>& values,
                                    const vector_view<const Value>& b,
                                    const vector_view<Value>& x) const {
        using detail::range_of;
        return detail::batch::solve(held(), range_of(values), range_of(b), range_of(x));
    }

    /// The settings that each system starts with.
    [[nodiscard]] std::string method() const { return detail::batch::method_of(held()); }

private:
    [[nodiscard]] const detail::batch::plan& held() const {
        if (!plan_) detail::fail_moved_from();
        return *plan_;
    }

    std::shared_ptr<const detail::batch::plan> plan_;
};

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "batch_solver.ipp"
#endif
