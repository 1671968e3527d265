// Tells from the estimates of the residual whether a method is on course, or has diverged. A
// residual that rises is no failure yet: CG's may for long, and BiCGStab's has sharp peaks.
#pragma once

#include "linear_system.hpp"

namespace sparsecl::detail {

class convergence_trend {
public:
    /// `start` is the guess's residual, in the norm of the estimates.
    convergence_trend(const linear_system& system, double start)
        : start_(start), least_(start), latest_(start),
          hopeless_(start / (100 * system.x.type().unit_roundoff())),
          is_symmetric_(system.kind == method_kind::symmetric),
          crossing_(
              std::max<std::size_t>(static_cast<std::size_t>(2 * std::sqrt(system.unknowns)), 100)),
          patience_(is_symmetric_ ? system.unknowns : std::min(system.unknowns, crossing_)),
          first_forecast_(std::max<std::size_t>(
              {crossing_ / 4, is_symmetric_ ? 300U : 100U, 2 * system.options.restart})) {}

    void note(double estimate) {
        since_least_ = estimate < least_ ? 0 : since_least_ + 1;
        rises_ = estimate > latest_ ? rises_ + 1 : 0;
        least_ = std::min(least_, estimate);
        latest_ = estimate;
        ++iterations_;
        log_sums_.push_back(log_sums_.back() + std::log(estimate));
        if (estimate < halved_to_ / 2) halved_to_ = estimate, halved_at_ = iterations_;
    }

    [[nodiscard]] std::size_t iterations() const { return iterations_; }
    [[nodiscard]] double latest() const { return latest_; }

    [[nodiscard]] bool has_diverged() const {
        if (latest_ > hopeless_) return true;
        // CG's residual rises by at most the root of the condition number, so this takes one of
        // 1e12.
        constexpr double rise_of_singular = 1e6;
        if (is_symmetric_ && has_lost_gain(latest_, rise_of_singular) && since_least_ > crossing_)
            return true;
        // Nor does it rise in every step for longer than CG takes in exact arithmetic. It does
        // where the matrix is not symmetric after all.
        if (is_symmetric_ && is_above_start(latest_) && rises_ > patience_ + crossing_) return true;
        return is_far_above(latest_) && since_least_ / 2 > std::min(patience_, crossing_);
    }

    /// Whether the recent rate of convergence is too slow to reach `aim` in `left` more iterations.
    [[nodiscard]] bool will_miss(double aim, std::size_t left) const {
        return iterations_ >= first_forecast_ && forecast(aim) > static_cast<double>(left);
    }

    /// How many more iterations are to be reckoned with. An early rate says little, so this is at
    /// most twice those so far.
    [[nodiscard]] double likely_rest(double aim) const {
        constexpr std::size_t fewest = 20;
        return iterations_ < fewest ? 0
                                    : std::min(forecast(aim), 2 * static_cast<double>(iterations_));
    }

    /// Whether the residual has halved of late.
    [[nodiscard]] bool is_falling() const {
        return iterations_ - halved_at_ <= std::max(patience_, iterations_ / 2);
    }

    /// Whether an iterate with this true residual is worth going on from.
    [[nodiscard]] bool is_on_course(double residual) const {
        const bool has_drifted = residual > std::max(start_, 10 * latest_);
        return is_falling() && !has_drifted && !has_lost_gain(residual, 100) &&
               !is_far_above(residual);
    }

    [[nodiscard]] bool is_above_start(double residual) const { return residual > start_; }

private:
    /// The further iterations to `aim`, at the rate between the geometric means over the second
    /// quarter and the second half of those so far. That evens out peaks, and leaves out the rise
    /// that many solves start with.
    [[nodiscard]] double forecast(double aim) const {
        if (least_ <= aim) return 0;
        const std::size_t k = iterations_;
        const auto mean = [&](std::size_t first, std::size_t end) {
            return (log_sums_[end] - log_sums_[first]) / static_cast<double>(end - first);
        };
        const double late = mean(k / 2, k); // at the middle of the second half
        const double rate = (mean(k / 4, k / 2) - late) / (0.375 * static_cast<double>(k));
        return rate <= 0 ? HUGE_VAL : (late - std::log(aim)) / rate - static_cast<double>(k) / 4;
    }

    [[nodiscard]] bool is_far_above(double residual) const { return residual > 1e5 * start_; }

    /// The residual has been well below the guess's, and has risen by `rise` to above it.
    [[nodiscard]] bool has_lost_gain(double residual, double rise) const {
        return least_ < start_ / 2 && residual > std::max(start_, rise * least_);
    }

    double start_;
    double least_;
    double latest_;
    /// After such a peak, rounding alone leaves a hundredth of the guess's residual.
    double hopeless_;
    /// Then each step lowers a norm of the error, whatever the residual does.
    bool is_symmetric_;
    /// About the iterations in which a change crosses a square mesh and comes back.
    std::size_t crossing_;
    /// The iterations that may pass without progress.
    std::size_t patience_;
    /// Before so many iterations, a plateau says nothing. CG's lasts longer: on thin solids its
    /// residual may rise for a hundred. GMRES may need a second cycle to shed the rounding of its
    /// first.
    std::size_t first_forecast_;
    /// Element k is the sum of the logarithms of the first k estimates.
    std::vector<double> log_sums_{0};
    std::size_t iterations_ = 0;
    std::size_t since_least_ = 0;
    /// The latest iterations that each raised the residual.
    std::size_t rises_ = 0;
    /// The latest time that the residual fell to half of what it was the time before.
    double halved_to_ = start_;
    std::size_t halved_at_ = 0;
};

} // namespace sparsecl::detail
