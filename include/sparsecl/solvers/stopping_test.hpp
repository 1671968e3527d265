// Judges an iterate by its true residual, both as it is and with each row of the system scaled to a
// norm of 1. Without the second, a few large rows could hide the error in all the others.
#pragma once

#include "../formats/storage.hpp"
#include "row_scales.hpp"

namespace sparsecl::detail {

/// With r = b - A x, and W the inverses of the rows' norms.
struct residuals {
    /// |r| / |b|
    double plain = 0;
    /// |W r| / |W b|
    double scaled = 0;
    /// About how much of that may be rounding: the unit roundoff times |x| / |W b|.
    double rounding = 0;

    /// What has to meet the tolerance. NaN if either is.
    [[nodiscard]] double error() const;
};

class stopping_test {
public:
    /// For the user's own system, which has to outlive it. Waits.
    explicit stopping_test(const linear_system& system);

    [[nodiscard]] bool has_finite_input() const;

    /// Leaves b - A x in r. Waits.
    [[nodiscard]] residuals measure(const strided& x, const strided& r,
                                    const std::optional<product_dots>& dots = {}) const;

    /// As in `residuals`. Waits.
    [[nodiscard]] double rounding_in(const strided& x) const;

    /// Whether x is as good as rounding allows. One with a large residual that is so all the same
    /// has grown along a null vector. Waits.
    [[nodiscard]] bool is_at_rounding(const strided& x, double scaled_residual) const;
    [[nodiscard]] bool is_scaled_met(double scaled_residual) const;

    const row_scales rows;
    double b_norm = 0;
    double scaled_b_norm = 0;
    /// The relative residual that meets either tolerance.
    double wanted = 0;

private:
    struct norms {
        double plain;
        double scaled;
        double x;
    };

    [[nodiscard]] double rounding_for(double x_norm) const;

    /// Of r, W r and x, in one launch. x may be empty.
    [[nodiscard]] norms norms_of(const strided& r, const strided& x) const;

    /// How far the scaled residual moves if it is found as b - A (c x) / c, which rounds otherwise.
    [[nodiscard]] double measured_rounding(const strided& x, const strided& r) const;

    const linear_system& system_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "stopping_test.ipp"
#endif
