// The tool's iterative solve.
#pragma once

#include "advice.hpp"
#include "commands.hpp"

#include <unistd.h>

namespace tool {

template <class Value>
scl::solve_options options_from(const arguments& args, const scl::context& ctx) {
    scl::solve_options options;
    options.tolerance =
        args.amount("--tol", scl::detail::tag_of<Value>.needs_fp64() ? options.tolerance : 1e-4);
    options.absolute_tolerance = args.amount("--abs-tol", 0.0);
    options.max_iterations = args.amount("--max-iterations", options.max_iterations);
    options.record_history = true;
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
    const scl::host_system<Value> host = given.system<Value>();
    const device_context ctx;
    const scl::solve_options options = options_from<Value>(args, ctx);
    const scl::csr_matrix a(ctx, host.a);
    const auto b = given.right_side(ctx, host);
    scl::vector<Value> x(ctx, a.cols());
    if (const auto path = args.text("--guess"))
        x.set_values(open_file(*path, content::x).reader.read_vector<Value>());
    print_heading(a, given);
    const matrix_kind kind(host.a);
    std::cout << "kind: " << kind.description() << '\n';
    if (!kind.triangle.empty())
        std::cout << "note: if this is half of a symmetric matrix, its banner must say symmetric\n";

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
              << "scaled residual: " << report.scaled_residual << '\n'
              << "seconds: " << seconds << " (with the set-up and any kernel builds)\n";
    write_if_asked(args, x, report.converged());
    if (const auto path = args.text("--history")) write_output(*path, report.history);
    if (report.converged()) return 0;
    const bool was_chosen = !args.has("--solver") && !args.has("--precond");
    std::cerr << "sparsecl: not converged: " << advice_for(*best, kind, was_chosen) << '\n';
    return 1;
}

} // namespace tool
