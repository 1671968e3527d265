// Tells a null space too large to search past from eigenvalues that are merely lost in rounding.
#pragma once

#include "../direct/direct.hpp"
#include "orthonormaliser.hpp"
#include "pair_test.hpp"

namespace sparsecl::detail::spectral {

/// Inverse iteration about a shift well above rounding keeps whatever is much nearer to zero than
/// that shift. So a random vector turns into a zero mode just if a gap follows the zeros. Waits.
inline bool has_gap_above(const measured_pair& zero, const pencil& given, const pair_test& test) {
    given.require_whole();
    // Without a gap, these leave a residual of about ten times what passes.
    constexpr double reach = 256;
    constexpr int steps = 6;
    const double shift = reach * test.most_rounding(zero) / zero.of_mass;
    operator_ptr factors;
    try {
        factors = make_factors(given.shifted(-shift), {});
    } catch (const pivot_error&) {
        return false;
    }
    // x = shift (K + shift M)^-1 M x
    const dense_block x = orthonormaliser(given.ranks).random_block(given.k()->shape(), quad);
    const small_matrix scaling = small_matrix::diagonal(std::vector(quad, shift));
    for (int step = 0; step < steps; ++step)
        (void)solve_by_factors(*factors, direct_form::plain,
                               combined(image_of(given.m(), x), scaling), x);
    const std::vector<measured_pair> rest = given.measure(x, quad).pairs;
    return std::all_of(rest.begin(), rest.end(), [&](const measured_pair& pair) {
        return test.is_zero(pair) && test.is_near_rounding(pair);
    });
}

} // namespace sparsecl::detail::spectral
