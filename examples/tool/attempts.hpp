// Tries the chosen methods in turn, until one converges.
#pragma once

#include "choice.hpp"
#include "methods.hpp"

namespace tool {

struct attempt {
    arguments method;
    scl::solve_report report;
};

/// Whether rounding is the likely end of a solve.
inline bool is_rounding(const scl::solve_report& report) {
    return report.status == scl::solve_status::stagnation && report.residual < 1e-3;
}

/// Leaves the best one's result in x. They share the limit on iterations, and each starts from x.
template <class Value>
attempt best_attempt(const std::vector<arguments>& methods, const scl::csr_matrix<Value>& a,
                     const scl::vector<Value>& b, scl::vector<Value>& x, scl::solve_options options,
                     std::ostream& log) {
    constexpr std::size_t patience = 1000;
    const shared_layout<Value> fast = fastest_layout(a);
    const scl::vector<Value> guess = x.clone();
    std::optional<attempt> best;
    std::size_t left = options.max_iterations;
    for (const arguments& method : methods) {
        const bool is_last = &method == &methods.back();
        log << "solver: " << spelled(method) << std::endl;
        scl::vector<Value> trial = guess.clone();
        options.max_iterations = is_last ? left : std::min(left, patience);
        try {
            const scl::solve_report report = run_method(method, a, fast, b, trial, options, log);
            if (!best ||
                !(best->report.residual <= report.residual || std::isnan(report.residual))) {
                best = {method, report};
                x = std::move(trial);
            }
            left -= report.iterations;
            const bool is_final = method.text("--solver") == "cg" && is_rounding(report);
            if (report.converged() || is_last || is_final || left == 0) break;
            log << "gave up: " << to_string(report.status) << " after " << report.iterations
                << " iterations, at " << report.residual << '\n';
        } catch (const scl::pivot_error& failure) {
            if (is_last && !best) throw;
            log << "gave up: " << failure.what() << '\n';
        }
    }
    return best.value();
}

} // namespace tool
