// Judges eigenpairs by their true residuals.
#pragma once

#include "options.hpp"
#include "pencil.hpp"

namespace sparsecl::detail::spectral {

class pair_test {
public:
    pair_test(const eigen_options& options, type_tag type)
        : tolerance_(options.tolerance.value_or(usual_tolerance(type))), count_(options.count),
          takes_rounding_(!options.tolerance), roundoff_(type.unit_roundoff()),
          slack_(type.needs_fp64() ? 1000 : 32) {}

    /// Whether the eigenvalue is lost in the rounding of K x, as that of a rigid-body mode is.
    [[nodiscard]] bool is_zero(const measured_pair& pair) const {
        return size_of(pair) <= slack_ / 4 * rounding_of(pair);
    }

    /// |K x - lambda M x| over |lambda M x| or, if lambda is zero, over the size of K x's terms.
    [[nodiscard]] double relative_residual(const measured_pair& pair) const {
        return pair.residual / (is_zero(pair) ? pair.of_terms : size_of(pair));
    }

    [[nodiscard]] bool is_near_rounding(const measured_pair& pair) const {
        return pair.residual <= slack_ * rounding_of(pair);
    }

    [[nodiscard]] bool has_converged(const measured_pair& pair) const {
        return relative_residual(pair) <= tolerance_ || (takes_rounding_ && is_near_rounding(pair));
    }

    struct progress {
        /// By what factor the worst residual is still too large. A search is done at 1.
        double excess = 0;
        /// Whether rounding may be all that keeps it from there.
        bool is_near_rounding = true;
    };

    /// Of the wanted pairs, which come first. A zero mode is to be as well separated from the
    /// others as they are from each other, so its residual aims at their size.
    [[nodiscard]] progress progress_of(std::span<const measured_pair> pairs) const {
        constexpr double least_rounding = 4;
        double next_size = HUGE_VAL;
        for (const measured_pair& pair : pairs)
            if (!is_zero(pair)) next_size = std::min(next_size, std::abs(pair.value));
        progress all;
        for (const measured_pair& pair : pairs.first(count_)) {
            const double size = !is_zero(pair) ? size_of(pair)
                                : next_size == HUGE_VAL
                                    ? 0
                                    : std::min(next_size * pair.of_mass, pair.of_terms);
            const double excess =
                pair.residual / std::max(tolerance_ * size, least_rounding * rounding_of(pair));
            all.excess = std::max(all.excess, excess);
            all.is_near_rounding = all.is_near_rounding && (excess <= 1 || is_near_rounding(pair));
        }
        return all;
    }

    /// Whether the residuals leave it open that two eigenvalues are one.
    [[nodiscard]] bool may_be_equal(const measured_pair& a, const measured_pair& b) const {
        constexpr double margin = 10;
        const auto doubt = [&](const measured_pair& pair) {
            return (std::max(pair.residual, tolerance_ * size_of(pair)) + rounding_of(pair)) /
                   pair.of_mass;
        };
        return std::abs(a.value - b.value) <= margin * (doubt(a) + doubt(b));
    }

private:
    static double size_of(const measured_pair& pair) { return std::abs(pair.value) * pair.of_mass; }

    [[nodiscard]] double rounding_of(const measured_pair& pair) const {
        return roundoff_ * (pair.of_terms + size_of(pair));
    }

    double tolerance_;
    std::size_t count_;
    bool takes_rounding_;
    double roundoff_;
    /// How many roundings a search may leave in a residual.
    double slack_;
};

/// The least excess so far, after each look at the pairs.
class excess_trend {
public:
    void note(double excess) {
        lows_.push_back(lows_.empty() ? excess : std::min(excess, lows_.back()));
    }

    [[nodiscard]] std::size_t looks() const { return lows_.size(); }

    /// Whether the last few looks have gained less than a tenth.
    [[nodiscard]] bool has_stalled() const {
        constexpr std::size_t patience = 8;
        return looks() > patience && lows_.back() > 0.9 * lows_[looks() - 1 - patience];
    }

    /// The further looks until the excess is 1, at the rate of the second half of those so far.
    [[nodiscard]] double forecast() const {
        const std::size_t half = looks() / 2;
        return static_cast<double>(half) * std::log(lows_.back()) /
               std::log(lows_[half] / lows_.back());
    }

private:
    std::vector<double> lows_;
};

/// What a search returns: its best vectors, the wanted ones first.
struct search_result {
    measured_block found;
    std::size_t iterations = 0;
    std::string method;
};

} // namespace sparsecl::detail::spectral
