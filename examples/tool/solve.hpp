// The tool's solve: files in, the library's linear_solver, and its report out.
#pragma once

#include "commands.hpp"
#include "solve_arguments.hpp"

namespace tool {

template <class Value, class OnDevice>
scl::solve_options options_from(const arguments& args, const scl::context& ctx, std::size_t sides) {
    scl::solve_options options = scl::usual_options<Value>();
    options.record_history = args.has("--history");
    if (const auto path = args.text("--null-space"); path && *path != "constants")
        options.null_space = scl::null_space(read_dense<OnDevice>(ctx, *path));
    if (sides == 1 && errors_go_to_terminal()) // a monitor would part the columns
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

/// A column for each solve. One that ended sooner repeats its last residual.
inline scl::host_dense<double> histories_of(const std::vector<scl::solve_report>& reports) {
    scl::host_dense<double> all{0, reports.size(), {}, scl::layout::column_major};
    for (const scl::solve_report& report : reports)
        all.rows = std::max(all.rows, report.history.size());
    for (const scl::solve_report& report : reports)
        for (std::size_t i = 0; i < all.rows; ++i)
            all.values.push_back(i < report.history.size() ? report.history[i] : report.residual);
    return all;
}

/// Lists several, and returns the worst.
inline const scl::solve_report& print_columns(const std::vector<scl::solve_report>& reports) {
    for (std::size_t j = 0; j < reports.size() && reports.size() > 1; ++j)
        std::cout << "column " << j + 1 << ": " << to_string(reports[j].status) << " after "
                  << reports[j].iterations << " iterations, residual " << reports[j].residual
                  << '\n';
    return *std::max_element(reports.begin(), reports.end(), [](const auto& a, const auto& b) {
        return std::pair(!a.converged(), a.residual) < std::pair(!b.converged(), b.residual);
    });
}

/// `OnDevice` is `Value`, or its single precision on a device that has no other.
template <class Value, class OnDevice>
int solve(inputs& given, const arguments& args, const scl::settings& settings) {
    const scl::host_system<Value> host = given.system<Value>();
    const device_context ctx;
    const auto a = on_device<OnDevice>(ctx, host.a);
    const scl::host_dense<Value> b = given.right_sides(host);
    scl::solve_options options = options_from<Value, OnDevice>(args, ctx, b.cols);
    scl::host_dense<Value> x{a.cols(), b.cols, std::vector<Value>(a.cols() * b.cols),
                             scl::layout::column_major};
    if (const auto path = args.text("--guess")) {
        open_file guess(*path, content::x);
        x = read_columns<Value>(guess, a.cols(), "the guess");
    }

    print_heading(a, given);
    if constexpr (!std::same_as<Value, OnDevice>)
        std::cout << "note: the device has no double precision, so it refines in pairs of floats\n";
    print_kind(a);

    const solve_flags flags(args);
    std::size_t methods = 0;
    options.log = [&](scl::solve_event event, std::string_view text) {
        if (event == scl::solve_event::trying)
            ++methods, std::cout << "solver: " << flags.spelled(text) << std::endl;
        if (event == scl::solve_event::set_up) std::cout << text;
        if (event == scl::solve_event::gave_up) std::cout << "gave up: " << text << '\n';
    };
    std::vector<scl::solve_report> reports;
    const double seconds =
        seconds_for([&] { reports = solver_from(args, host.a, a, settings, options).solve(b, x); });
    if (options.monitor) std::cerr << "\x1b[K";

    const scl::solve_report& report = print_columns(reports);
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
    if (const auto path = args.text("--history")) write_output(*path, histories_of(reports));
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
