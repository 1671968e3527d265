// The bodies of stopping_test.hpp.
#pragma once

#include "stopping_test.hpp"

namespace sparsecl::detail {

SPARSECL_BODY double residuals::error() const {
    return std::isnan(scaled) ? scaled : std::max(plain, scaled / scaled_residual_slack);
}

SPARSECL_BODY stopping_test::stopping_test(const linear_system& system)
    : rows(row_scales_of(*system.a, probed_vectors::of(system), system.ranks)), system_(system) {
    const norms of_b = norms_of(system.b, {});
    b_norm = of_b.plain;
    scaled_b_norm = of_b.scaled;
    wanted = std::max(system.options.tolerance, system.options.absolute_tolerance / b_norm);
}

SPARSECL_BODY bool stopping_test::has_finite_input() const {
    return std::isfinite(rows.usual_norm) && std::isfinite(b_norm);
}

SPARSECL_BODY residuals stopping_test::measure(const strided& x, const strided& r,
                                               const std::optional<product_dots>& dots) const {
    // In two passes, since a fused product would be one more program to build.
    const scalar one = scalar::of(r.type(), 1);
    if (dots && system_.a->as_matrix() != nullptr)
        (void)system_.a->multiply_with_dots({one, x, scalar::of(r.type(), 0), r}, *dots);
    else
        system_.a->apply(x, r);
    axpby_range(one, system_.b, scalar::of(r.type(), -1), r);
    const norms of_r = norms_of(r, x);
    residuals found{of_r.plain / b_norm, of_r.scaled == 0 ? 0 : of_r.scaled / scaled_b_norm,
                    rounding_for(of_r.x)};
    // An x that has grown along a null vector can leave a small residual by chance.
    constexpr double suspect_rounding = 1e-3; // as a share of b
    if (found.rounding > suspect_rounding)
        found.scaled = std::max(found.scaled, measured_rounding(x, r));
    return found;
}

SPARSECL_BODY double stopping_test::rounding_in(const strided& x) const {
    return rounding_for(system_.norm(x));
}

SPARSECL_BODY bool stopping_test::is_at_rounding(const strided& x, double scaled_residual) const {
    // The estimate of the rounding leaves out the rows' lengths and the method's own.
    constexpr double slack = 100;
    // A residual with fewer right digits than this is a failure, however large x is.
    const double most = x.type().needs_fp64() ? 1e-5 : 1e-1;
    return is_scaled_met(scaled_residual) ||
           scaled_residual <= std::min(slack * rounding_in(x), most);
}

SPARSECL_BODY bool stopping_test::is_scaled_met(double scaled_residual) const {
    return scaled_residual <= scaled_residual_slack * wanted;
}

SPARSECL_BODY double stopping_test::rounding_for(double x_norm) const {
    return system_.x.type().unit_roundoff() * x_norm / scaled_b_norm;
}

SPARSECL_BODY stopping_test::norms stopping_test::norms_of(const strided& r,
                                                           const strided& x) const {
    auto all = euclidean_norms<3>(scales_program(r.type()), "sum_residual_squares", r, rows.weights,
                                  x.size, x);
    join_norms(all, system_.ranks);
    return {all[0], all[1], all[2]};
}

SPARSECL_BODY double stopping_test::measured_rounding(const strided& x, const strided& r) const {
    const auto number = [&](double value) { return scalar::of(r.type(), value); };
    const strided shrunk = scratch_like(x);
    const strided change = scratch_like(r);
    double largest = 0;
    for (const double c : {0.75, 0.625}) { // no powers of two, so that c x rounds anew
        axpby_range(number(c), x, number(0), shrunk);
        system_.a->apply(shrunk, change);
        axpby_range(number(c), r, number(1), change);
        axpby_range(number(-c), system_.b, number(1), change);
        largest = std::max(largest, norms_of(change, {}).scaled / c / scaled_b_norm);
    }
    return largest;
}

} // namespace sparsecl::detail
