// Runs an iterative method until the true residual is small enough, or says why it is not.
#pragma once

#include "method.hpp"

namespace sparsecl::detail {

/// How many iterations to enqueue before the next look. A look drains the queue, and iterations
/// past the end waste their products, so this aims at half of what the rate so far predicts.
inline std::size_t next_batch(std::size_t iterations, double first, double latest, double aim) {
    constexpr double most = board::history / 2.0;
    const auto done = static_cast<double>(iterations);
    const double gained = std::log(first / latest);
    const double left = gained > 0 ? done * std::log(latest / aim) / gained : done * 2;
    return static_cast<std::size_t>(
        std::clamp(std::max(done / 32, std::min(left / 2, done)), 1.0, most));
}

class driver {
public:
    driver(const linear_system& system, method& chosen)
        : system_(system), options_(system.options), nulls_(access::inside(options_.null_space)),
          method_(chosen), b_norm_(system.norm(system.b)) {}

    /// Rounding lets a recurrence drift from b - A x. So each run ends with the true residual, and
    /// the next starts from it for as long as that helps.
    SPARSECL_NOINLINE solve_report solve() {
        const profile_scope scope(system_.x.owner(), "solve");
        if (!std::isfinite(b_norm_)) return finished(solve_status::not_finite, std::nan(""));
        const bool from_zero = b_norm_ == 0 || !options_.warm_start;
        if (from_zero) {
            fill_range(system_.x, scalar::of(system_.x.type(), 0));
            copy_disjoint(system_.b, method_.r);
        }
        if (b_norm_ == 0) return finished(solve_status::converged, 0);

        const double wanted = std::max(options_.tolerance, options_.absolute_tolerance / b_norm_);
        double residual = from_zero ? 1 : true_residual();
        if (options_.record_history) report_.history.push_back(residual);
        for (double least = HUGE_VAL;; residual = true_residual()) {
            if (residual <= wanted || method_.is_as_near_as_can_be(residual * b_norm_))
                return finished(solve_status::converged, residual);
            runs_without_gain_ = residual < least ? 0 : runs_without_gain_ + 1;
            least = std::min(least, residual);
            const bool went_badly =
                runs_without_gain_ != 0 || residual > 2 * estimate_ || stop_ > reason::small_enough;
            if (went_badly && method_.take_more_care()) {
                least = residual;
                runs_without_gain_ = 0;
                stop_ = reason::running;
            }
            if (const solve_status why = failure(residual); why != solve_status::converged)
                return finished(why, residual);
            // A second try aims lower, to leave room for the drift that made it necessary.
            run(residual * b_norm_, wanted * b_norm_ / (stop_ == reason::small_enough ? 4 : 1));
        }
    }

private:
    using reason = board::reason;

    double true_residual() {
        const type_tag type = system_.x.type();
        system_.remove_null_part(system_.x);
        system_.a.apply(system_.x, method_.r);
        axpby_range(scalar::of(type, 1), system_.b, scalar::of(type, -1), method_.r);
        return system_.norm(method_.r) / b_norm_;
    }

    /// `converged` if another run may help.
    [[nodiscard]] solve_status failure(double residual) const {
        using enum solve_status;
        if (!std::isfinite(residual) || stop_ == reason::not_finite) return not_finite;
        if (is_stopped_) return stopped;
        // The other methods may have met bad luck, which a fresh start cures.
        if (stop_ == reason::breakdown && (method_.needs_symmetry() || runs_without_gain_ != 0))
            return breakdown;
        if (report_.iterations == options_.max_iterations) return iteration_limit;
        return runs_without_gain_ > method_.patience() ? stagnation : converged;
    }

    void run(double norm, double aim) {
        if (method_.needs_symmetry() && !nulls_.is_empty()) { // then no x changes that part of r
            system_.remove_null_part(method_.r);
            norm = system_.norm(method_.r);
        }
        method_.start_run(norm, aim);
        const std::size_t limit =
            std::min(options_.max_iterations - report_.iterations, method_.longest_run());
        std::size_t done = 0;
        for (stop_ = reason::running; stop_ == reason::running && !is_stopped_ && done < limit;) {
            const double latest = done == 0 ? norm : method_.residual_after(done);
            if (report_.iterations == 0) first_norm_ = norm;
            const std::size_t batch = options_.monitor ? 1
                                                       : next_batch(report_.iterations, first_norm_,
                                                                    latest, method_.aim());
            for (std::size_t k = done; k < std::min(done + batch, limit); ++k) method_.iterate(k);
            const board::progress& progress = method_.look();
            stop_ = progress.stop;
            while (done < progress.iterations) tell(method_.residual_after(++done) / b_norm_);
        }
        method_.end_run(done);
    }

    void tell(double estimate) {
        ++report_.iterations;
        estimate_ = estimate;
        if (options_.record_history) report_.history.push_back(estimate);
        if (options_.monitor) is_stopped_ = !options_.monitor(report_.iterations, estimate);
    }

    solve_report finished(solve_status status, double residual) {
        system_.x.owner().finish();
        report_.status = status;
        report_.residual = residual;
        if (options_.record_history && report_.history.empty()) report_.history = {residual};
        return std::move(report_);
    }

    const linear_system& system_;
    const solve_options& options_;
    const null_basis& nulls_;
    method& method_;
    double b_norm_;
    double first_norm_ = 0;
    double estimate_ = HUGE_VAL;
    std::size_t runs_without_gain_ = 0;
    solve_report report_;
    reason stop_ = reason::running;
    bool is_stopped_ = false;
};

} // namespace sparsecl::detail
