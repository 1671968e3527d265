// The tool's commands that solve. Each returns the exit status.
#pragma once

#include "commands.hpp"
#include "preconditioners.hpp"

#include <unistd.h>

namespace tool {

template <class Value>
int trsv(inputs& given, const arguments& args) {
    if (args.has("--lower") == args.has("--upper"))
        refuse({"trsv needs one of --lower and --upper"});
    const scl::context ctx;
    scl::csr_matrix a(ctx, given.matrix<Value>());
    const auto b = given.vector<Value>(ctx, a.rows());
    scl::vector<Value> x(ctx, a.rows());
    print_heading(a, given);

    // The flags name A's triangle, which is the other one of its transpose.
    scl::detail::require_square(a.rows(), a.cols(), "a triangular solve");
    if (args.has("--transpose")) a = scl::transpose(a);
    const bool is_lower = args.has("--lower") != args.has("--transpose");
    const scl::triangular_solver solver(a, is_lower ? scl::triangle::lower : scl::triangle::upper,
                                        args.has("--unit") ? scl::diagonal::unit
                                                           : scl::diagonal::stored);
    std::cout << "levels: " << solver.levels() << '\n'
              << "time: " << 1e6 * seconds_per_call(ctx, [&] { solver.solve(b, x); }) << " us\n";
    const auto norm = scl::norm2(x);
    std::cout << "norm: " << norm << '\n';
    write_if_asked(args, x);
    if (std::isfinite(norm)) return 0;
    std::cerr << "sparsecl: the solution is not finite: it overflowed, or the input holds NaN or "
                 "infinity\n";
    return 1;
}

inline std::string_view advice_for(scl::solve_status status) {
    switch (status) {
    case scl::solve_status::iteration_limit: return "raise --max-iterations, or loosen --tol";
    case scl::solve_status::breakdown:
        return "the matrix or the preconditioner is singular or not definite";
    case scl::solve_status::stagnation: return "rounding allows no smaller residual; loosen --tol";
    default: return "the input holds NaN or infinity, or the iteration overflowed";
    }
}

template <class Value>
int solve(inputs& given, const arguments& args) {
    const std::string solver = args.choice("--solver", {"cg"});
    const std::string preconditioner = preconditioner_name(args);
    scl::solve_options options;
    options.tolerance = args.amount("--tol", given.type() == "float" ? 1e-4 : options.tolerance);
    options.max_iterations = args.amount("--max-iterations", options.max_iterations);
    if (isatty(STDERR_FILENO) != 0)
        options.progress = [](std::size_t iterations, double residual) {
            std::cerr << "iteration " << iterations << ", residual " << residual << "\x1b[K\r";
        };

    const scl::context ctx;
    const scl::csr_matrix a(ctx, given.matrix<Value>());
    const auto b = given.vector<Value>(ctx, a.rows());
    scl::vector<Value> x(ctx, a.cols());
    print_heading(a, given);
    std::cout << "solver: " << solver << ", preconditioner " << preconditioner << '\n';

    scl::solve_report report;
    const double seconds = seconds_for([&] {
        if (preconditioner == "none")
            report = scl::cg(a, b, x, options);
        else if (preconditioner == "jacobi" || preconditioner == "l1-jacobi")
            report = scl::cg(a, b, x, scl::jacobi(a, {.l1 = preconditioner != "jacobi"}), options);
        else
            report = scl::cg(a, b, x, make_preconditioner(preconditioner, a, args), options);
    });
    if (options.progress) std::cerr << "\x1b[K";
    std::cout << "status: " << to_string(report.status) << '\n'
              << "iterations: " << report.iterations << '\n'
              << "residual: " << report.residual << '\n'
              << "seconds: " << seconds << " (with any kernel builds)\n";
    write_if_asked(args, x);
    if (report.converged()) return 0;

    const std::string_view symmetry = symmetry_of(a.to_host());
    std::cerr << "sparsecl: not converged: ";
    const bool is_finite = report.status != scl::solve_status::not_finite;
    if (is_finite && symmetry != "symmetric" && symmetry != "hermitian")
        std::cerr << "cg needs a symmetric or Hermitian matrix, and this one is " << symmetry;
    else if (is_finite && (preconditioner == "gauss-seidel" || preconditioner == "ilut"))
        std::cerr << "cg needs a symmetric preconditioner, such as ssor or ic0";
    else if (report.status == scl::solve_status::breakdown &&
             preconditioner.find("ilu") != std::string::npos)
        std::cerr << "the factors are not definite; if the matrix is, try --shift 0.1";
    else
        std::cerr << advice_for(report.status);
    std::cerr << '\n';
    return 1;
}

} // namespace tool
