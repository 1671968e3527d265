// With an indefinite mass matrix, a search would converge, and miss the modes of negative mass.
#pragma once

#include "../operations/survey.hpp"
#include "../solvers/row_scales.hpp"
#include "orthonormaliser.hpp"

namespace sparsecl::detail::spectral {

/// 1 over each element of the diagonal, and 0 for an unknown without mass.
inline buffer inverse_masses(const sparse_storage& m) {
    constexpr double least = 1e-30;
    buffer result = m.diagonal();
    const buffer inverses = derived_weights(
        derived_weights(result, weight_function::identity, 1, least), weight_function::inverse);
    weigh(inverses, strided::whole(result));
    weigh(inverses, strided::whole(result));
    return result;
}

/// Looks for the lowest eigenvalue of M, scaled to a unit diagonal. After k steps, Lanczos' method
/// has it to about (10 / k)^2 of the highest (Kuczynski and Wozniakowski, "Estimating the largest
/// eigenvalue by the power and Lanczos algorithms with a random start", 1992). Waits.
inline void require_semidefinite(const sparse_storage& m, const matrix_survey& kind) {
    if (kind.has_negative_diagonal || kind.has_zero_on_diagonal) refuse_mass();
    if (!kind.has_lower) return;
    const buffer inverses = inverse_masses(m);
    const double noise = std::cbrt(inverses.type().unit_roundoff());
    for (const std::size_t steps : {32U, 256U, 2048U}) {
        tridiagonal t = lanczos(m, diagonal_operator(inverses), inverses, steps);
        const double highest = t.largest_eigenvalue();
        for (double& element : t.main) element -= highest;
        const double lowest = highest - t.largest_eigenvalue(-1);
        if (lowest < -noise * highest) refuse_mass();
        if (t.main.size() < steps || lowest * static_cast<double>(steps * steps) > 100 * highest)
            return;
    }
}

} // namespace sparsecl::detail::spectral
