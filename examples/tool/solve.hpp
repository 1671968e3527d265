// The tool's iterative solve.
#pragma once

#include "attempts.hpp"
#include "commands.hpp"
#include "solve_arguments.hpp"

#include <unistd.h>

namespace tool {

/// Why a solve failed, and what to try.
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
    if (is_rounding(failed.report)) return "rounding allows no smaller residual; loosen --tol";
    if (solver == "lsqr" && status != solve_status::iteration_limit)
        return "no x meets all the equations, and this one comes nearest; check b";
    const std::string singular =
        "A may be singular (try --null-space, or --solver lsqr for the nearest x)";
    const std::string other =
        was_chosen ? singular + " or need a direct solver"
                   : singular + ", or suit another method (leave the choice to the tool)";
    if (status == solve_status::iteration_limit)
        return std::string("the iterations ran out; ") +
               (was_chosen ? "name the method and " : "") + "raise --max-iterations. Or " + other;
    return solver + (status == solve_status::breakdown ? " broke down; " : " makes no progress; ") +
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

template <class Value>
scl::solve_options options_from(const arguments& args, const scl::context& ctx) {
    scl::solve_options options;
    options.tolerance = args.amount("--tol", std::same_as<Value, float> ? 1e-4 : options.tolerance);
    options.absolute_tolerance = args.amount("--abs-tol", 0.0);
    options.max_iterations = args.amount("--max-iterations", options.max_iterations);
    options.record_history = args.has("--history");
    if (const auto source = args.text("--null-space"))
        options.null_space = *source == "constants"
                                 ? scl::null_space::constants()
                                 : scl::null_space(read_dense<Value>(ctx, *source));
    if (isatty(STDERR_FILENO) != 0)
        options.monitor = [](std::size_t iterations, double residual) {
            if (iterations % 8 == 0)
                std::cerr << "iteration " << iterations << ", residual " << residual << "\x1b[K\r";
            return true;
        };
    return options;
}

template <class Value>
int solve(inputs& given, const arguments& args) {
    const scl::host_csr<Value> host = given.matrix<Value>();
    const device_context ctx;
    const scl::solve_options options = options_from<Value>(args, ctx);
    const scl::csr_matrix a(ctx, host);
    const auto b = given.vector<Value>(ctx, a.rows());
    scl::vector<Value> x(ctx, a.cols());
    if (const auto path = args.text("--guess"))
        x.set_values(open_file(*path).reader.read_vector<Value>());
    print_heading(a, given);
    const matrix_kind kind(host);
    std::cout << "kind: " << kind.description() << '\n';

    const std::vector<arguments> methods = methods_for(kind, args);
    std::optional<attempt> best;
    const double seconds = seconds_for([&] {
        try {
            best = best_attempt(methods, a, b, x, options, std::cout);
        } catch (const scl::pivot_error& failure) {
            refuse({failure.what(), "; ", advice_on_pivot(methods.back(), kind)});
        }
    });
    if (options.monitor) std::cerr << "\x1b[K";
    const scl::solve_report& report = best->report;
    if (!report.converged() && methods.size() > 1)
        std::cout << "nearest: " << spelled(best->method) << '\n';
    std::cout << "status: " << to_string(report.status) << '\n'
              << "iterations: " << report.iterations << '\n'
              << "residual: " << report.residual << '\n'
              << "seconds: " << seconds << " (with the set-up and any kernel builds)\n";
    write_if_asked(args, x);
    if (const auto path = args.text("--history")) scl::write_matrix_market(*path, report.history);
    if (report.converged()) return 0;
    const bool was_chosen = !args.has("--solver") && !args.has("--precond");
    std::cerr << "sparsecl: not converged: " << advice_for(*best, kind, was_chosen) << '\n';
    return 1;
}

} // namespace tool
