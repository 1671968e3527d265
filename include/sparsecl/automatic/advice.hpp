// Says why a solve failed, and what to try. Settings are in backquotes.
#pragma once

#include "../operations/survey.hpp"
#include "../solvers/solve_report.hpp"
#include "method_settings.hpp"

namespace sparsecl::detail {

struct failed_attempt {
    settings method;
    /// With its history.
    solve_report report;
    /// Whether rounding is the likely end of the solve.
    bool is_rounding = false;
    bool meets_plain_tolerance = false;
    bool meets_scaled_tolerance = false;
};

/// Whether the second half of many iterations lowered the residual by less than a tenth.
inline bool has_stalled(const std::vector<double>& history, std::size_t rows) {
    if (history.size() <= std::min<std::size_t>(2 * rows + 1, 500)) return false;
    const auto middle = history.begin() + std::ssize(history) / 2;
    return *std::min_element(middle, history.end()) >
           0.9 * *std::min_element(history.begin(), middle);
}

inline std::string advice_for(const failed_attempt& failed, const matrix_survey& a,
                              bool was_chosen) {
    if (!failed.report.advice.empty()) return failed.report.advice;
    const solve_status status = failed.report.status;
    const std::string solver = method_settings(failed.method).name();
    const method_settings m = innermost_preconditioner(failed.method);
    const bool needs_symmetry = is_listed(solver, "cg, minres");
    if (status == solve_status::stopped) return "the monitor stopped it";
    if (status == solve_status::not_finite)
        return "the input holds NaN or infinity, or the iteration overflowed; check A, b and the "
               "guess";
    if (needs_symmetry && !a.is_hermitian)
        return join({solver, " needs a symmetric or Hermitian matrix, and this one is ",
                     a.symmetry(), "; try `solver=gmres`"});
    if (solver == "cocg" && !a.is_symmetric)
        return join({"cocg needs a matrix that equals its transpose, and this one is ",
                     a.symmetry(), "; try `solver=gmres`"});
    if (needs_symmetry && is_listed(m.name(), "gauss-seidel, ilut"))
        return solver + " needs a symmetric preconditioner; try ssor or ic0, or `solver=gmres`";
    if (needs_symmetry && status == solve_status::breakdown)
        return m.name().find("ilu") != std::string::npos
                   ? join({"the factors are not definite; if the matrix is, try `",
                           m.key_of("shift"), "=0.1`"})
                   : "the matrix or the preconditioner is singular or not definite; try "
                     "`solver=gmres`, or `null-space`";
    if (failed.is_rounding)
        return failed.meets_scaled_tolerance
                   ? "x meets the tolerance with the rows scaled alike, but rounding in the "
                     "largest rows allows no smaller residual; scale those down, or loosen `tol`"
                   : "rounding allows no smaller residual; loosen `tol`";
    if (failed.meets_plain_tolerance && status != solve_status::iteration_limit)
        return "the residual is small, but large rows or columns hide the error in the others, so "
               "x may be wrong; scale them alike, or try another method";
    if (solver == "lsqr" && status != solve_status::iteration_limit)
        return "no x meets all the equations, and this one comes nearest; check b";

    const std::string_view singular = "A may be singular, with b out of its reach (check b, or try "
                                      "`null-space`, or `solver=lsqr` for the nearest x)";
    if (status == solve_status::iteration_limit && !has_stalled(failed.report.history, a.rows)) {
        const bool has_risen = failed.report.residual > failed.report.history.front();
        return join({"the iterations ran out; raise `max-iterations`",
                     has_risen ? ". But the residual has risen, so " : "",
                     has_risen ? singular : ""});
    }
    return join({solver,
                 status == solve_status::breakdown    ? " broke down; "
                 : status == solve_status::divergence ? " diverged; "
                                                      : " makes no progress; ",
                 singular,
                 was_chosen ? "" : ", or suit another method (name none, and one is chosen)"});
}

/// What to try in place of the method that a pivot stopped. A direct solver says that itself.
inline std::string advice_on_pivot(const settings& method, const matrix_survey& a) {
    const method_settings m = innermost_preconditioner(method);
    if (m.is_direct() || method_settings(method).is_direct()) return "";
    if (a.has_zero_on_diagonal && !m.flag("match"))
        return join(
            {"zeros on the diagonal need `", m.key(), "=ilut ", m.key_of("match"), "=true`"});
    if (is_listed(m.name(), factorisation_names))
        return join({"set or raise `", m.key_of("shift"), "`"});
    return join({"try another `", m.key(), "`"});
}

} // namespace sparsecl::detail
