// The tool's solve: files in, the library's linear_solver, and its report out.
#pragma once

#include "commands.hpp"
#include "solve_arguments.hpp"

namespace tool {

template <class Value, class OnDevice>
scl::solve_options options_from(const arguments& args, const scl::context& ctx) {
    scl::solve_options options = scl::usual_options<Value>();
    options.record_history = args.has("--history");
    if (const auto path = args.text("--null-space"); path && *path != "constants")
        options.null_space = scl::null_space(read_dense<OnDevice>(ctx, *path));
    if (errors_go_to_terminal())
        options.monitor = [](std::size_t iterations, double residual) {
            if (iterations % 8 == 0)
                std::cerr << "iteration " << iterations << ", residual " << residual << "\x1b[K\r";
            return true;
        };
    return options;
}

/// `a` is `host` on the device, in whatever type that has.
template <class Value, class OnDevice>
scl::linear_solver<Value> solver_from(const arguments& args, const scl::host_csr<Value>& host,
                                      const scl::csr_matrix<OnDevice>& a,
                                      const scl::settings& settings,
                                      const scl::solve_options& options) {
    const scl::context& ctx = a.context();
    std::optional<scl::dense_matrix<OnDevice>> coordinates;
    std::optional<scl::dense_matrix<OnDevice>> near_null;
    std::optional<scl::csr_matrix<OnDevice>> gradient;
    std::optional<scl::csr_matrix<OnDevice>> mass;
    const auto read_sparse = [&](const std::string& path) {
        return scl::csr_matrix(
            ctx, open_file(path, content::matrix).reader.read_csr<OnDevice, std::int32_t>());
    };
    scl::problem_data<OnDevice> data;
    if (const auto path = args.text("--coordinates"))
        data.coordinates =
            &coordinates.emplace(read_dense<OnDevice>(ctx, *path, content::coordinates));
    if (const auto path = args.text("--near-null"))
        data.near_null_space = &near_null.emplace(read_dense<OnDevice>(ctx, *path));
    if (const auto path = args.text("--gradient"))
        data.gradient = &gradient.emplace(read_sparse(*path));
    if (const auto path = args.text("--mass")) data.mass = &mass.emplace(read_sparse(*path));
    if constexpr (std::same_as<Value, OnDevice>)
        return {a, data, settings, options};
    else
        return {ctx, host, data, settings, options};
}

/// In another type it only serves for its survey, and is scaled to fit that type's range.
template <class OnDevice, class Value>
scl::csr_matrix<OnDevice> on_device(const scl::context& ctx, const scl::host_csr<Value>& a) {
    if constexpr (std::same_as<Value, OnDevice>) {
        return {ctx, a};
    } else {
        double largest = std::numeric_limits<double>::min();
        for (const Value value : a.values) largest = std::max(largest, std::abs(value));
        std::vector<OnDevice> values;
        for (const Value value : a.values) values.push_back(OnDevice(value / largest * 0x1p60));
        return {ctx, a.rows, a.cols, a.row_offsets, a.columns, values};
    }
}

/// `OnDevice` is `Value`, or its single precision on a device that has no other.
template <class Value, class OnDevice>
int solve(inputs& given, const arguments& args, const scl::settings& settings) {
    const scl::host_system<Value> host = given.system<Value>();
    const device_context ctx;
    scl::solve_options options = options_from<Value, OnDevice>(args, ctx);
    const auto a = on_device<OnDevice>(ctx, host.a);
    const std::vector<Value> b = given.right_side(host);
    std::vector<Value> x(a.cols());
    if (const auto path = args.text("--guess"))
        x = open_file(*path, content::x).reader.read_vector<Value>();
    if (x.size() != a.cols())
        refuse({"the guess has ", x.size(), " elements, but the matrix needs ", a.cols()});

    print_heading(a, given);
    if constexpr (!std::same_as<Value, OnDevice>)
        std::cout << "note: the device has no double precision, so it refines in pairs of floats\n";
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
        seconds_for([&] { report = solver_from(args, host.a, a, settings, options).solve(b, x); });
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
        inputs given(args, content::b, true);
        return given.with_type([&]<class Value>(Value) {
            return device_in_use().has_fp64
                       ? solve<Value, Value>(given, args, settings)
                       : solve<Value, scl::detail::single_of<Value>>(given, args, settings);
        });
    } catch (const scl::invalid_argument& failure) {
        // Whoever writes a file of settings knows the keys.
        refuse({args.has("--config") ? failure.what() : flags.reworded(failure.what())});
    } catch (const scl::pivot_error& failure) {
        refuse({flags.reworded(failure.what())});
    }
}

} // namespace tool
