// With an indefinite mass matrix, a search would converge, and miss the modes of negative mass.
#pragma once

#include "../direct/direct.hpp"
#include "../operations/diagonal_matrix.hpp"
#include "../operations/elementwise.hpp"
#include "../operations/survey.hpp"
#include "../preconditioners/subdomains.hpp"
#include "masses.hpp"
#include "orthonormaliser.hpp"

namespace sparsecl::detail::spectral {

/// Cholesky's method succeeds on M + margin diag(M) just if M is semidefinite but for rounding.
inline void require_factors_with_margin(const sparse_storage& m) {
    const type_tag type = m.values.type();
    const double margin = std::pow(type.unit_roundoff(), 0.75);
    const csr_arrays masses =
        diagonal_of_size(m.pattern.owner(), m.pattern.rows, m.pattern.index(), type);
    positive_masses(m).copy_to(masses.values);
    try {
        (void)make_factors(csr_storage(add_matrices(scalar::of(type, 1), m.arrays(),
                                                    scalar::of(type, margin), masses)),
                           {direct_method::cholesky});
    } catch (const pivot_error&) {
        refuse_mass();
    }
}

/// Looks for the lowest eigenvalue of M, scaled to a unit diagonal. After k steps, Lanczos' method
/// has it to about (10 / k)^2 of the highest (Kuczynski and Wozniakowski, "Estimating the largest
/// eigenvalue by the power and Lanczos algorithms with a random start", 1992). What that leaves
/// open, a factorisation settles. Waits.
inline void require_semidefinite(const sparse_storage& m, const linear_operator& whole,
                                 const matrix_survey& kind) {
    if (kind.has_negative_diagonal || kind.has_zero_on_diagonal) refuse_mass();
    if (!kind.has_lower) return;
    const buffer inverses = row_space(m.pattern).own_part(inverse_masses(m));
    const double noise = std::cbrt(inverses.type().unit_roundoff());
    for (const std::size_t steps : {32U, 256U, 2048U}) {
        tridiagonal t = lanczos(whole, diagonal_operator(inverses), inverses, steps);
        const double highest = t.largest_eigenvalue();
        for (double& element : t.main) element -= highest;
        const double lowest = highest - t.largest_eigenvalue(-1);
        if (lowest < -noise * highest) refuse_mass();
        const bool is_exact = t.main.size() < steps;
        if (lowest > highest * (is_exact ? noise : 100 / static_cast<double>(steps * steps)))
            return;
        if (is_exact) break;
    }
    if (!row_space(m.pattern).map) return require_factors_with_margin(m);
    const csr_storage gathered(subdomain_of(m.arrays(), *on_one_process(m.arrays())));
    together(whole.shape().ranks, [&] { require_factors_with_margin(gathered); });
}

} // namespace sparsecl::detail::spectral
