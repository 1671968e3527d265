// Judges an iterate by its true residual, both as it is and with each row of the system scaled to a
// norm of 1. Without the second, a few large rows could hide the error in all the others.
#pragma once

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
    [[nodiscard]] double error() const {
        return std::isnan(scaled) ? scaled : std::max(plain, scaled / scaled_residual_slack);
    }
};

class stopping_test {
public:
    /// For the user's own system, which has to outlive it. Waits.
    SPARSECL_NOINLINE explicit stopping_test(const linear_system& system)
        : rows(row_scales_of(system.a, operator_shape::of(system), system.ranks)), system_(system) {
        const norms of_b = norms_of(system.b, {});
        b_norm = of_b.plain;
        scaled_b_norm = of_b.scaled;
        wanted = std::max(system.options.tolerance, system.options.absolute_tolerance / b_norm);
    }

    [[nodiscard]] bool has_finite_input() const {
        return std::isfinite(rows.usual_norm) && std::isfinite(b_norm);
    }

    /// Leaves b - A x in r. Waits.
    SPARSECL_NOINLINE [[nodiscard]] residuals measure(const strided& x, const strided& r) const {
        system_.a.apply(x, r);
        axpby_range(scalar::of(r.type(), 1), system_.b, scalar::of(r.type(), -1), r);
        const norms of_r = norms_of(r, x);
        residuals found{of_r.plain / b_norm, of_r.scaled == 0 ? 0 : of_r.scaled / scaled_b_norm,
                        x.type().unit_roundoff() * of_r.x / scaled_b_norm};
        // An x that has grown along a null vector can leave a small residual by chance.
        if (found.rounding > 1e-3) found.scaled = std::max(found.scaled, measured_rounding(x, r));
        return found;
    }

    /// As in `residuals`. Waits.
    [[nodiscard]] double rounding_in(const strided& x) const {
        return x.type().unit_roundoff() * system_.norm(x) / scaled_b_norm;
    }

    /// Whether x is as good as rounding allows. One with a large residual that is so all the same
    /// has grown along a null vector. Waits.
    [[nodiscard]] bool is_at_rounding(const strided& x, double scaled_residual) const {
        const double most = x.type().needs_fp64() ? 1e-5 : 1e-1;
        return is_scaled_met(scaled_residual) ||
               scaled_residual <= std::min(100 * rounding_in(x), most);
    }
    [[nodiscard]] bool is_scaled_met(double scaled_residual) const {
        return scaled_residual <= scaled_residual_slack * wanted;
    }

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

    /// Of r, W r and x, in one launch. x may be empty.
    [[nodiscard]] norms norms_of(const strided& r, const strided& x) const {
        const auto own = euclidean_norms<3>(scales_program(r.type()), "sum_residual_squares", r,
                                            rows.weights, x.size, x);
        const auto joined = [&](double part) { return joined_norm(part, system_.ranks); };
        return {joined(own[0]), joined(own[1]), joined(own[2])};
    }

    /// How far the scaled residual moves if it is found as b - A (c x) / c, which rounds otherwise.
    [[nodiscard]] double measured_rounding(const strided& x, const strided& r) const {
        const auto number = [&](double value) { return scalar::of(r.type(), value); };
        const strided shrunk = scratch_like(x);
        const strided change = scratch_like(r);
        double largest = 0;
        for (const double c : {0.75, 0.625}) {
            axpby_range(number(c), x, number(0), shrunk);
            system_.a.apply(shrunk, change);
            axpby_range(number(c), r, number(1), change);
            axpby_range(number(-c), system_.b, number(1), change);
            largest = std::max(largest, norms_of(change, {}).scaled / c / scaled_b_norm);
        }
        return largest;
    }

    const linear_system& system_;
};

} // namespace sparsecl::detail
