// Runs an iterative method until the true residual is small enough, or says why it is not.
#pragma once

#include "best_iterate.hpp"
#include "convergence_trend.hpp"
#include "method.hpp"

namespace sparsecl::detail {

/// How many iterations to enqueue before the next poll. A poll drains the queue, and iterations
/// past the end waste their products, so this aims at half of what the rate so far predicts. It is
/// at least a thirty-second of those so far, which bounds the waste at about 3%, and at most half
/// of the residuals that the device remembers.
inline std::size_t next_batch(std::size_t iterations, double first, double latest, double aim) {
    constexpr double most = solver_state::history / 2.0;
    const auto done = static_cast<double>(iterations);
    const double gained = std::log(first / latest);
    const double left = gained > 0 ? done * std::log(latest / aim) / gained : done * 2;
    return static_cast<std::size_t>(
        std::clamp(std::max(done / 32, std::min(left / 2, done)), 1.0, most));
}

/// The same for a method that wastes nothing past the end. Early polls only serve to keep a good
/// iterate of a solve that fails.
inline std::size_t doubling_batch(std::size_t iterations) {
    return std::clamp<std::size_t>(iterations, 16, solver_state::history - 1);
}

class driver {
public:
    /// `best` and the report go on from those of an `earlier` attempt, if there was one.
    driver(const linear_system& system, const stopping_test& test, method& chosen,
           best_iterate& best, std::optional<solve_report> earlier = {})
        : system_(system), options_(system.options), test_(test), method_(chosen), best_(best),
          is_second_attempt_(earlier.has_value()),
          report_(std::move(earlier).value_or(solve_report{})) {}

    /// Rounding lets a recurrence drift from b - A x. So each cycle ends with the true residual,
    /// and the next starts from it for as long as that helps.
    SPARSECL_DISPATCHES SPARSECL_NOINLINE solve_report solve() {
        if (!test_.has_finite_input())
            return finished(solve_status::not_finite, {std::nan(""), std::nan("")});
        const bool from_zero = test_.b_norm == 0 || !options_.warm_start;
        if (from_zero) fill_range(system_.x, scalar::of(system_.x.type(), 0));
        if (test_.b_norm == 0) return finished(solve_status::converged, {0, 0});

        residuals now = from_zero ? residuals_of_zero() : true_residuals(system_.x);
        if (options_.record_history && !is_second_attempt_) report_.history.push_back(now.plain);
        convergence_trend trend(system_, in_cycle_norm(now));
        for (bool is_zero = from_zero;; is_zero = false) {
            const double error = method_.error(now, test_);
            if (error <= test_.wanted) return finished(solve_status::converged, now);
            note_gain(now, error, trend);
            if (const std::optional<solve_status> why = failure(now, trend))
                return given_up(*why, now, trend);
            if (!is_zero) offer(system_.x, now);
            run_cycle(now, std::max(error, now.error()), trend);
            now = true_residuals(system_.x);
        }
    }

private:
    using reason = solver_state::reason;

    residuals residuals_of_zero() {
        if (!is_second_attempt_) best_.start_from_zero();
        copy_disjoint(system_.b, method_.r);
        if (system_.row_weights) weigh(*system_.row_weights, method_.r);
        return {1, 1};
    }

    /// Also sets the method's r.
    residuals true_residuals(const strided& x) {
        system_.remove_null_part(x);
        const residuals found = test_.measure(x, method_.r, method_.usual_dots());
        if (system_.row_weights) weigh(*system_.row_weights, method_.r);
        return found;
    }

    [[nodiscard]] double in_cycle_norm(const residuals& r) const {
        return system_.row_weights ? r.scaled : system_.norm_weights ? r.error() : r.plain;
    }

    /// A cycle has gained if it lowered any of the measures by more than rounding.
    void note_gain(const residuals& now, double error, const convergence_trend& trend) {
        constexpr double least_gain = 1e-8;
        const std::array measures{now.plain, now.scaled, error};
        bool has_gained = false;
        for (std::size_t k = 0; k < measures.size(); ++k) {
            has_gained = has_gained || measures[k] < least_[k] * (1 - least_gain);
            least_[k] = std::min(least_[k], measures[k]);
        }
        cycles_without_gain_ = has_gained ? 0 : cycles_without_gain_ + 1;
        const bool went_badly = !has_gained || in_cycle_norm(now) > 2 * trend.latest() ||
                                (stop_ != reason::running && stop_ != reason::small_enough);
        if (went_badly && method_.take_more_care()) {
            least_ = measures;
            cycles_without_gain_ = 0;
            stop_ = reason::running;
        }
    }

    /// None if another cycle may help.
    [[nodiscard]] std::optional<solve_status> failure(const residuals& now,
                                                      const convergence_trend& trend) const {
        using enum solve_status;
        if (!std::isfinite(now.error()) || stop_ == reason::not_finite) return not_finite;
        if (is_stopped_) return stopped;
        if (trend.has_diverged()) return divergence;
        // The other methods may have met bad luck, which a fresh start cures.
        if (stop_ == reason::breakdown &&
            (system_.kind == method_kind::symmetric || cycles_without_gain_ != 0))
            return breakdown;
        if (stop_ == reason::stalled) return stagnation;
        if (report_.iterations == options_.max_iterations) return iteration_limit;
        if (cycles_without_gain_ > method_.patience()) return stagnation;
        if (!should_make_way(trend)) return {};
        const bool is_only_slow = trend.is_falling() && !trend.is_above_start(2 * trend.latest());
        return is_only_slow ? iteration_limit : stagnation;
    }

    /// A method that will not converge, or not as soon, leaves the remaining iterations to its
    /// fallback. A scaled system that gets nowhere leaves half of them to the user's own.
    [[nodiscard]] bool should_make_way(const convergence_trend& trend) const {
        const double aim = std::max(test_.wanted, system_.x.type().unit_roundoff());
        if (system_.fallback &&
            (trend.will_miss(aim, options_.max_iterations - report_.iterations) ||
             system_.fallback(trend.likely_rest(aim))))
            return true;
        return system_.is_equilibrated && report_.iterations >= options_.max_iterations / 2 &&
               !trend.is_falling();
    }

    /// A solve that was only cut short keeps its last iterate. Any other returns its best.
    solve_report given_up(solve_status why, const residuals& last, const convergence_trend& trend) {
        const bool is_at_limit = why == solve_status::iteration_limit;
        const double residual = in_cycle_norm(last);
        // Where b is out of reach, x can grow until its rounding exceeds the guess's residual.
        constexpr double swamping_rounding = 0.1; // as a share of b
        const bool is_cut_short =
            is_at_limit && !is_second_attempt_ && trend.is_on_course(residual) &&
            !(trend.is_above_start(residual) && last.rounding > swamping_rounding);
        if (why == solve_status::stopped || is_cut_short) return finished(why, last);
        if (is_at_limit && trend.is_above_start(residual)) why = solve_status::divergence;
        offer(system_.x, last);
        if (snapshot_.x) offer(*snapshot_.x, true_residuals(*snapshot_.x));
        return finished(why, best_.restore(system_.x));
    }

    void offer(const strided& x, const residuals& found) {
        best_.offer(x, found, system_.kind != method_kind::least_squares || system_.row_weights);
    }

    /// The iterations to enqueue before the next poll.
    [[nodiscard]] SPARSECL_DISPATCHES std::size_t batch_after(std::size_t iterations,
                                                              double norm) const {
        if (options_.monitor) return 1;
        if (method_.stops_at_once()) return doubling_batch(iterations);
        return next_batch(iterations, first_norm_, norm, method_.aim());
    }

    /// Aims to lower the residual by as much as `error` is too large.
    SPARSECL_DISPATCHES void run_cycle(const residuals& now, double error,
                                       convergence_trend& trend) {
        double norm = in_cycle_norm(now) * test_.b_norm;
        // A second try aims lower, to leave room for the drift that made it necessary.
        const double aim = test_.wanted * test_.b_norm * (in_cycle_norm(now) / error) /
                           (stop_ == reason::small_enough ? 4 : 1);
        if (system_.kind == method_kind::symmetric &&
            !access::inside(options_.null_space).is_empty()) { // then no x changes that part of r
            system_.remove_null_part(method_.r);
            if (!system_.norm_weights) norm = system_.norm(method_.r);
        }
        method_.start_cycle(norm, aim);
        const std::size_t limit =
            std::min(options_.max_iterations - report_.iterations, method_.longest_cycle());
        std::size_t done = 0;
        for (stop_ = reason::running; stop_ == reason::running && done < limit;) {
            if (is_stopped_ || trend.has_diverged() || should_make_way(trend)) break;
            if (done != 0 && method_.keeps_x_current())
                snapshot_.offer(system_.x, trend.latest(), first_norm_ / test_.b_norm,
                                report_.iterations);
            const double latest = done == 0 ? norm : method_.residual_after(done);
            if (trend.iterations() == 0) first_norm_ = norm;
            const std::size_t batch = batch_after(trend.iterations(), latest);
            const auto iterate = [&] {
                method_.iterate_through(done, std::min(done + batch, limit));
            };
            if (system_.ranks != nullptr && trend.iterations() != 0)
                system_.ranks->run_unchecked(system_.x.owner(), iterate);
            else
                iterate();
            const solver_state::progress& progress = method_.poll();
            stop_ = progress.stop;
            while (done < progress.iterations)
                tell(method_.residual_after(++done) / test_.b_norm, trend);
        }
        method_.end_cycle(done);
    }

    void tell(double estimate, convergence_trend& trend) {
        ++report_.iterations;
        trend.note(estimate);
        if (options_.record_history) report_.history.push_back(estimate);
        if (options_.monitor) is_stopped_ = !options_.monitor(report_.iterations, estimate);
    }

    solve_report finished(solve_status status, const residuals& found) {
        system_.x.owner().finish();
        // A method on W A aims at a scaled residual without the slack, but need not get there.
        const bool is_enough = system_.row_weights && found.error() <= test_.wanted &&
                               system_.kind == method_kind::general;
        report_.status = is_enough ? solve_status::converged : status;
        report_.residual = found.plain;
        report_.scaled_residual = found.scaled;
        if (options_.record_history && report_.history.empty()) report_.history = {found.plain};
        return std::move(report_);
    }

    const linear_system& system_;
    const solve_options& options_;
    const stopping_test& test_;
    method& method_;
    best_iterate& best_;
    snapshot snapshot_;
    double first_norm_ = 0;
    std::array<double, 3> least_{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    std::size_t cycles_without_gain_ = 0;
    bool is_second_attempt_;
    solve_report report_;
    reason stop_ = reason::running;
    bool is_stopped_ = false;
};

} // namespace sparsecl::detail
