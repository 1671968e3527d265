// Tries the chosen methods in turn, until one converges.
#pragma once

#include "choice.hpp"
#include "methods.hpp"

namespace tool {

struct attempt {
    arguments method;
    scl::solve_report report;
    /// Whether rounding is the likely end of the solve.
    bool is_rounding = false;
    bool meets_plain_tolerance = false;
    bool meets_scaled_tolerance = false;
};

inline attempt judged(const arguments& method, const scl::solve_report& report,
                      const scl::detail::stopping_test& test, const scl::detail::strided& x) {
    const bool is_stuck = report.status == scl::solve_status::stagnation;
    return {method, report, is_stuck && test.is_at_rounding(x, report.scaled_residual),
            report.residual <= test.wanted, test.is_scaled_met(report.scaled_residual)};
}

/// Leaves the best one's result in x. They share the limit on iterations, and each starts from x.
template <class Value>
attempt best_attempt(const std::vector<arguments>& methods, const scl::csr_matrix<Value>& a,
                     const scl::vector<Value>& b, scl::vector<Value>& x, scl::solve_options options,
                     std::ostream& log) {
    constexpr std::size_t patience = 1000;
    const shared_layout<Value> fast = fastest_layout(a);
    const scl::vector<Value> guess = x.clone();
    using scl::detail::range_of;
    scl::detail::linear_system system{options, scl::detail::method_kind::general, range_of(b),
                                      range_of(x)};
    system.a = scl::detail::map_of<Value>(*fast);
    const scl::detail::stopping_test test(system);
    scl::detail::best_iterate nearest(test);
    std::optional<attempt> best;
    std::size_t left = options.max_iterations;
    for (const arguments& method : methods) {
        const bool is_last = &method == &methods.back();
        log << "solver: " << spelled(method) << std::endl;
        scl::vector<Value> trial = guess.clone();
        options.max_iterations = is_last ? left : std::min(left, patience);
        try {
            const scl::solve_report report = run_method(method, a, fast, b, trial, options, log);
            const attempt made = judged(method, report, test, range_of(trial));
            if (report.converged() || nearest.offer(range_of(trial),
                                                    {report.residual, report.scaled_residual,
                                                     test.rounding_in(range_of(trial))},
                                                    true)) {
                best = made;
                x = std::move(trial);
            }
            left -= report.iterations;
            const bool is_final = method.text("--solver") == "cg" && made.is_rounding;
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
