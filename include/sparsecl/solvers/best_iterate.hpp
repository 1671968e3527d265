// Keeps the best x that a solve has seen, which it returns if it fails.
#pragma once

#include "stopping_test.hpp"

namespace sparsecl::detail {

class best_iterate {
public:
    explicit best_iterate(const stopping_test& test) : test_(test) {}

    /// For a guess of zeros, which needs no copy.
    void start_from_zero() { kept_ = {1, 1}, is_zero_ = true; }

    /// Keeps x if it is the first, or better than all before it, and tells whether it did.
    /// `heeds_scaled` is false where only the plain residual is to be least.
    SPARSECL_NOINLINE bool offer(const strided& x, const residuals& found, bool heeds_scaled) {
        if (kept_ && !is_better(found, *kept_, heeds_scaled)) return false;
        if (!copy_) copy_ = scratch_like(x);
        copy_disjoint(x, *copy_);
        kept_ = found, is_zero_ = false;
        return true;
    }

    /// Sets x to the best that was offered.
    residuals restore(const strided& x) const {
        is_zero_ ? fill_range(x, scalar::of(x.type(), 0)) : copy_disjoint(copy_.value(), x);
        return kept_.value();
    }

private:
    [[nodiscard]] bool is_better(const residuals& found, const residuals& kept,
                                 bool heeds_scaled) const {
        // Rounding in very large rows can leave even the right x with a large plain residual.
        const auto is_right = [&](const residuals& r) {
            return heeds_scaled && std::isfinite(r.plain) && test_.is_scaled_met(r.scaled);
        };
        if (is_right(found) != is_right(kept)) return is_right(found);
        const double now = heeds_scaled ? found.error() : found.plain;
        const double before = heeds_scaled ? kept.error() : kept.plain;
        if (!(now < before)) return std::isnan(before);
        if (now < before / 2 || is_right(found)) return true;
        // A small gain must exceed the rounding that comes with it, or x could grow without bound
        // along a null vector.
        return now + found.rounding < before + kept.rounding;
    }

    const stopping_test& test_;
    std::optional<strided> copy_;
    std::optional<residuals> kept_;
    bool is_zero_ = false;
};

/// A copy of x from within a cycle, of which only the residual's estimate is known. So a cycle that
/// goes wrong late does not lose all that it gained.
class snapshot {
public:
    /// Takes a new copy if the estimate is below the last copy's, or at first below `start`.
    void offer(const strided& iterate, double estimate, double start, std::size_t iterations) {
        constexpr std::size_t spacing = 32; // so that the copies cost under 1% of the iterations
        if (!(estimate < 0.99 * (x ? estimate_ : start)) || iterations < iterations_ + spacing)
            return;
        if (!x) x = scratch_like(iterate);
        copy_disjoint(iterate, *x);
        estimate_ = estimate, iterations_ = iterations;
    }

    std::optional<strided> x;

private:
    double estimate_ = 0;
    std::size_t iterations_ = 0;
};

} // namespace sparsecl::detail
