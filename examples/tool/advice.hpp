// Says why a solve failed, and what to try.
#pragma once

#include "attempts.hpp"
#include "solve_arguments.hpp"

namespace tool {

/// Whether the second half of many iterations lowered the residual by less than a tenth.
inline bool has_stalled(const std::vector<double>& history, std::size_t rows) {
    if (history.size() <= std::min<std::size_t>(2 * rows + 1, 500)) return false;
    const auto middle = history.begin() + std::ssize(history) / 2;
    return *std::min_element(middle, history.end()) >
           0.9 * *std::min_element(history.begin(), middle);
}

inline std::string advice_for(const attempt& failed, const matrix_kind& a, bool was_chosen) {
    using scl::solve_status;
    const solve_status status = failed.report.status;
    const std::string solver = failed.method.text("--solver").value_or("");
    const std::string preconditioner = failed.method.text("--precond").value_or("");
    const bool needs_symmetry = is_among(solver, {"cg", "minres"});
    if (status == solve_status::not_finite)
        return "the input holds NaN or infinity, or the iteration overflowed; check the files";
    if (needs_symmetry && !a.is_hermitian())
        return scl::detail::join({solver,
                                  " needs a symmetric or Hermitian matrix, and this one is ",
                                  a.symmetry, "; try --solver gmres"});
    if (needs_symmetry && is_among(preconditioner, {"gauss-seidel", "ilut"}))
        return solver + " needs a symmetric preconditioner; try ssor or ic0, or --solver gmres";
    if (needs_symmetry && status == solve_status::breakdown)
        return preconditioner.find("ilu") != std::string::npos
                   ? "the factors are not definite; if the matrix is, try --shift 0.1"
                   : "the matrix or the preconditioner is singular or not definite; try --solver "
                     "gmres, or --null-space";
    if (failed.is_rounding)
        return failed.meets_scaled_tolerance
                   ? "x meets the tolerance with the rows scaled alike, but rounding in the "
                     "largest rows allows no smaller residual; scale those down, or loosen --tol"
                   : "rounding allows no smaller residual; loosen --tol";
    if (failed.meets_plain_tolerance && status != solve_status::iteration_limit)
        return "the residual is small, but large rows or columns hide the error in the others, so "
               "x may be wrong; scale them alike, or try another method";
    if (solver == "lsqr" && status != solve_status::iteration_limit)
        return "no x meets all the equations, and this one comes nearest; check b";
    const std::string singular = "A may be singular, with b out of its reach (check b, or try "
                                 "--null-space, or --solver lsqr for the nearest x)";
    const std::string other =
        was_chosen ? singular + " or need a direct solver"
                   : singular + ", or suit another method (leave the choice to the tool)";
    if (status == solve_status::iteration_limit && !has_stalled(failed.report.history, a.rows))
        return std::string("the iterations ran out; ") +
               (was_chosen ? "name the method and " : "") + "raise --max-iterations" +
               (failed.report.residual > failed.report.history.front()
                    ? ". But the residual has risen, so " + singular
                    : "");
    return solver +
           (status == solve_status::breakdown    ? " broke down; "
            : status == solve_status::divergence ? " diverged; "
                                                 : " makes no progress; ") +
           other;
}

/// What to try in place of the method that a pivot stopped.
inline std::string_view advice_on_pivot(const arguments& method, const matrix_kind& a) {
    const std::string preconditioner = method.text("--precond").value_or("");
    if (a.has_zeros && !method.has("--match"))
        return "zeros on the diagonal need --precond ilut --match";
    if (is_among(preconditioner, shifted_preconditioners)) return "set or raise --shift";
    return "try another --precond";
}

} // namespace tool
