// How a direct solver answers as the method of a linear_solver.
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

} // namespace sparsecl::detail
