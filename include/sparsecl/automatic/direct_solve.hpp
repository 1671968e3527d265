// How a direct solver answers as the method of a linear_solver.
#pragma once

#include "../direct/direct.hpp"
#include "../solvers/stopping_test.hpp"
#include "../solvers/stored_solver.hpp"

namespace sparsecl::detail {

/// Has `solve` fill x, unless the input is not finite. It has converged if the backward error is at
/// rounding or, with `has_tolerance`, if the residuals meet that as an iterative method's must.
inline solve_report
judged_direct_solve(const operator_ptr& a, const right_side& side, bool has_tolerance,
                    const std::function<solve_report(const linear_system&)>& solve) {
    linear_system system{side.options, method_kind::general, side.b, side.x, a};
    check_system(system);
    const stopping_test test(system);
    if (!test.has_finite_input())
        return {.status = solve_status::not_finite,
                .residual = std::nan(""),
                .scaled_residual = std::nan("")};
    solve_report report = solve(system);
    system.remove_null_part(side.x);
    const residuals found =
        test.b_norm == 0 ? residuals{} : test.measure(side.x, scratch_like(side.x));
    report.residual = found.plain;
    report.scaled_residual = found.scaled;
    if (side.options.record_history) report.history = {found.plain};
    if (has_tolerance && found.error() <= test.wanted) {
        report.status = solve_status::converged;
        report.advice.clear();
    } else if (has_tolerance && report.converged()) {
        report.status = solve_status::stagnation;
        report.advice = "rounding allows no smaller residual; loosen `tol`";
    }
    return report;
}

/// A joint_solve in one sweep through the factors.
inline void solve_directly_together(bool has_tolerance, const operator_ptr& a,
                                    const operator_ptr& factors, std::span<right_side> sides,
                                    const fallback_test& /*none*/) {
    const strided& first = sides[0].b;
    const auto b = dense_block::scratch(first.owner(), first.type(), first.size, sides.size(),
                                        layout::column_major);
    for (std::size_t j = 0; j < b.cols; ++j) copy_disjoint(sides[j].b, b.column(j));
    const dense_block x = packed_copy(b);
    const std::vector<solve_report> reports = solve_by_factors(*factors, direct_form::plain, b, x);
    for (std::size_t j = 0; j < b.cols; ++j) {
        solve_report report =
            judged_direct_solve(a, {sides[j].b, x.column(j), sides[j].options}, has_tolerance,
                                [&](const linear_system&) { return reports[j]; });
        if (!report.converged()) continue;
        copy_disjoint(x.column(j), sides[j].x);
        sides[j].report = std::move(report);
    }
}

/// For a stored_solver whose preconditioner is the factors.
inline stored_solver::method_calls direct_method_calls(bool has_tolerance) {
    const auto alone = [=](const operator_ptr& a, const strided& b, const strided& x,
                           const operator_ptr& factors, const solve_options& options,
                           const fallback_test& /*none*/) {
        return judged_direct_solve(a, {b, x, options}, has_tolerance, [&](const linear_system& s) {
            return solve_by_factors(*factors, direct_form::plain, s.b, x);
        });
    };
    return {alone, std::bind_front(solve_directly_together, has_tolerance)};
}

} // namespace sparsecl::detail
