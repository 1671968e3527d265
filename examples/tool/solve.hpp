// The tool's solve: files in, the library's linear_solver, and its report out.
#pragma once

#include "commands.hpp"
#include "solve_arguments.hpp"

#include <unistd.h>

namespace tool {

template <class Value>
scl::solve_options options_from(const arguments& args, const scl::context& ctx) {
    scl::solve_options options = scl::usual_options<Value>();
    options.record_history = args.has("--history");
    if (const auto path = args.text("--null-space"); path && *path != "constants")
        options.null_space = scl::null_space(read_dense<Value>(ctx, *path));
    if (isatty(STDERR_FILENO) != 0)
        options.monitor = [](std::size_t iterations, double residual) {
            if (iterations % 8 == 0)
                std::cerr << "iteration " << iterations << ", residual " << residual << "\x1b[K\r";
            return true;
        };
    return options;
}

template <class Value>
scl::linear_solver<Value> solver_from(const arguments& args, const scl::csr_matrix<Value>& a,
                                      const scl::settings& settings,
                                      const scl::solve_options& options) {
    const scl::context& ctx = a.context();
    std::optional<scl::dense_matrix<Value>> coordinates;
    std::optional<scl::dense_matrix<Value>> near_null;
    std::optional<scl::csr_matrix<Value>> gradient;
    std::optional<scl::csr_matrix<Value>> mass;
    const auto read_sparse = [&](const std::string& path) {
        return scl::csr_matrix(
            ctx, open_file(path, content::matrix).reader.read_csr<Value, std::int32_t>());
    };
    scl::problem_data<Value> data;
    if (const auto path = args.text("--coordinates"))
        data.coordinates =
            &coordinates.emplace(read_dense<Value>(ctx, *path, content::coordinates));
    if (const auto path = args.text("--near-null"))
        data.near_null_space = &near_null.emplace(read_dense<Value>(ctx, *path));
    if (const auto path = args.text("--gradient"))
        data.gradient = &gradient.emplace(read_sparse(*path));
    if (const auto path = args.text("--mass")) data.mass = &mass.emplace(read_sparse(*path));
    return {a, data, settings, options};
}

template <class Value>
int solve(inputs& given, const arguments& args, const scl::settings& settings) {
    const scl::host_system<Value> host = given.system<Value>();
    const device_context ctx;
    scl::solve_options options = options_from<Value>(args, ctx);
    const scl::csr_matrix a(ctx, host.a);
    const auto b = given.right_side(ctx, host);
    scl::vector<Value> x(ctx, a.cols());
    if (const auto path = args.text("--guess"))
        x.set_values(open_file(*path, content::x).reader.read_vector<Value>());

    print_heading(a, given);
    const scl::matrix_survey kind = scl::survey(a);
    std::cout << "kind: " << to_string(kind) << '\n';
    if (kind.has_lower != kind.has_upper)
        std::cout << "note: if this is half of a symmetric matrix, its banner must say symmetric\n";

    const solve_flags flags(args);
    std::size_t methods = 0;
    options.log = [&](scl::solve_event event, std::string_view text) {
        if (event == scl::solve_event::trying)
            ++methods, std::cout << "solver: " << flags.spelled(text) << std::endl;
        if (event == scl::solve_event::set_up) std::cout << text;
        if (event == scl::solve_event::gave_up) std::cout << "gave up: " << text << '\n';
    };
    scl::solve_report report;
    const double seconds =
        seconds_for([&] { report = solver_from(args, a, settings, options).solve(b, x); });
    if (options.monitor) std::cerr << "\x1b[K";

    if (!report.converged() && methods > 1)
        std::cout << "nearest: " << flags.spelled(report.method) << '\n';
    std::cout << "status: " << to_string(report.status) << '\n'
              << "iterations: " << report.iterations << '\n'
              << "residual: " << report.residual << '\n'
              << "scaled residual: " << report.scaled_residual << '\n';
    if (scl::detail::method_settings(settings).is_direct())
        std::cout << "backward error: " << report.backward_error << '\n';
    std::cout << "seconds: " << seconds << " (with the set-up and any kernel builds)\n";
    write_if_asked(args, x, report.converged());
    if (const auto path = args.text("--history")) write_output(*path, report.history);
    if (report.converged()) return 0;
    std::cerr << "sparsecl: not converged: " << flags.reworded(report.advice) << '\n';
    return 1;
}

/// The library's errors name settings, which become flags here.
inline int solve(const arguments& args) {
    const solve_flags flags(args);
    try {
        const scl::settings settings = flags.settings();
        inputs given(args);
        return given.with_type(
            [&]<class Value>(Value) { return solve<Value>(given, args, settings); });
    } catch (const scl::invalid_argument& failure) {
        // Whoever writes a file of settings knows the keys.
        refuse({args.has("--config") ? failure.what() : flags.reworded(failure.what())});
    } catch (const scl::pivot_error& failure) {
        refuse({flags.reworded(failure.what())});
    }
}

} // namespace tool
