// Scales a system whose rows are unlike, so that a method works on all of them. The user's matrix
// stays as it is.
#pragma once

#include "stopping_test.hpp"

namespace sparsecl::detail {

/// S^2, for a diagonal S that gives the rows of S A S like norms. Ruiz's iteration ("A scaling
/// algorithm to equilibrate both rows and columns norms in matrices", 2001) divides S by the roots
/// of those norms, which about halves the decades between them. Waits.
SPARSECL_NOINLINE inline buffer symmetric_weights(const linear_system& system,
                                                  const row_scales& rows) {
    constexpr int most_sweeps = 10;
    constexpr double even_spread = 2; // an estimate of equal norms has about 1.4
    buffer s = derived_weights(rows.weights, weight_function::root);
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
        const row_scales now = estimate_row_scales(
            *weighted(s, system.a, s), probed_vectors::of(system), system.ranks, even_spread);
        if (!(now.spread > even_spread)) break;
        weigh(derived_weights(now.weights, weight_function::root), strided::whole(s));
    }
    weigh(s, strided::whole(s));
    return s;
}

/// The factor that gives W b the norm of b, and the largest weight with it.
struct weight_unit {
    double factor;
    double largest;

    /// None if the rows are alike, or so far apart that the weights would overflow. May wait.
    static std::optional<weight_unit> of(const linear_system& system, const stopping_test& test) {
        const double factor = test.b_norm / test.scaled_b_norm;
        if (!test.rows.are_unlike() || !test.has_finite_input() || !std::isnormal(factor))
            return {};
        const double largest = factor * test.rows.largest_weight(system.ranks);
        if (largest > (system.x.type().needs_fp64() ? 0x1p1023 : 0x1p127)) return {};
        return weight_unit{factor, largest};
    }
};

/// W A would not be symmetric, so CG and MINRES only weight the norm by which they stop. With
/// U = max(1, W / slack), a small U r meets both parts of the stopping test.
inline std::optional<buffer> norm_weights_for(const linear_system& system,
                                              const stopping_test& test, const weight_unit& unit) {
    if (system.kind != method_kind::symmetric || unit.largest <= scaled_residual_slack) return {};
    return derived_weights(test.rows.weights, weight_function::identity,
                           unit.factor / scaled_residual_slack, 1);
}

/// None if the system is best solved as it is. May wait.
SPARSECL_NOINLINE inline std::optional<linear_system>
equilibrated(linear_system system, const stopping_test& test, const weight_unit& unit) {
    using enum weight_function;
    const buffer& weights = test.rows.weights;
    switch (system.kind) {
    case method_kind::general: // (W A) (M^-1 W^-1) has the eigenvalues of A M^-1
        system.row_weights = derived_weights(weights, identity, unit.factor);
        system.a = weighted(system.row_weights, system.a, {});
        if (system.is_preconditioned)
            system.m = weighted({}, system.m, derived_weights(weights, inverse, unit.factor));
        break;
    case method_kind::symmetric: // a preconditioner scales the system itself
        if (std::exchange(system.is_preconditioned, true)) return {};
        system.m = new_shared<diagonal_operator>(symmetric_weights(system, test.rows));
        break;
    case method_kind::least_squares: // weights change the answer, unless all equations can be met
        if (system.is_preconditioned || system.equations > system.unknowns) return {};
        system.row_weights = derived_weights(weights, identity, unit.factor);
    }
    system.is_equilibrated = true;
    return system;
}

} // namespace sparsecl::detail
