// A direct solver behind the front door: how it answers there, and when it is the quicker way.
#pragma once

#include "../direct/direct.hpp"
#include "../solvers/stopping_test.hpp"
#include "../solvers/stored_solver.hpp"

namespace sparsecl::detail {

/// For a stored_solver whose preconditioner is the factors. It has converged if the backward error
/// is at rounding or, with `has_tolerance`, if the residuals meet that as an iterative method's
/// must.
inline stored_solver::method_call direct_method_call(bool has_tolerance) {
    return [=](const operator_ptr& a, const strided& b, const strided& x,
               const operator_ptr& factors, solve_options options, const fallback_test& /*none*/) {
        options.warm_start = false;
        linear_system system{options, method_kind::general, b, x, a};
        check_system(system);
        const stopping_test test(system);
        if (!test.has_finite_input())
            return solve_report{.status = solve_status::not_finite,
                                .residual = std::nan(""),
                                .scaled_residual = std::nan("")};
        solve_report report = solve_by_factors(*factors, direct_form::plain, system.b, x);
        system.remove_null_part(x);
        const residuals found = test.b_norm == 0 ? residuals{} : test.measure(x, scratch_like(x));
        report.residual = found.plain;
        report.scaled_residual = found.scaled;
        if (options.record_history) report.history = {found.plain};
        if (has_tolerance && found.error() <= test.wanted) {
            report.status = solve_status::converged;
            report.advice.clear();
        } else if (has_tolerance && report.converged()) {
            report.status = solve_status::stagnation;
            report.advice = "rounding allows no smaller residual; loosen `tol`";
        }
        return report;
    };
}

/// Times in seconds, to within a small factor. They are fitted to an H100 and to PoCL, and are
/// never measured, so that the same input takes the same way on every run.
class time_model {
public:
    time_model(const csr_pattern& a, std::size_t block_size)
        : entries_(static_cast<double>(a.nnz())), block_(static_cast<double>(block_size)),
          units_(static_cast<double>(a.owner().device().compute_units)),
          is_gpu_(a.owner().device().is_gpu),
          has_matrix_units_(tuning_of(a.owner()).matrix_unit_rows == 16) {}

    /// Incomplete factors take several times as long as a cycle of multigrid on a GPU.
    [[nodiscard]] double iteration(bool has_triangles) const {
        const double cycle = 1e-4 + entries_ * (is_gpu_ ? 5e-9 : 2e-8) / units_;
        return has_triangles && is_gpu_ ? 4 * cycle : cycle;
    }

    /// Most of it is the host's, on the graph of the nodes.
    [[nodiscard]] double analysis() const { return 5e-3 + 1e-7 * entries_ / (block_ * block_); }

    [[nodiscard]] double factorisation(const factor_summary& factors) const {
        const double per_unit = has_matrix_units_ ? 1.2e11 : is_gpu_ ? 1e10 : 5e9;
        return 1e-4 * static_cast<double>(factors.levels) +
               factors.operations / (per_unit * units_);
    }

    /// Ends a set-up whose factorisation would take too long.
    struct too_slow {
        double seconds;
    };

    /// For direct_request.
    [[nodiscard]] auto review_within(double seconds) const {
        return [*this, seconds](const factor_summary& factors) {
            if (factorisation(factors) > seconds) throw too_slow{factorisation(factors)};
        };
    }

private:
    double entries_;
    double block_;
    double units_;
    bool is_gpu_;
    bool has_matrix_units_;
};

} // namespace sparsecl::detail
