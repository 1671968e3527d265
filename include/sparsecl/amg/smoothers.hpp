// The smoothers that multigrid can be given.
#pragma once

#include "../preconditioners/chebyshev_iteration.hpp"
#include "../preconditioners/gauss_seidel.hpp"
#include "../preconditioners/ilu.hpp"
#include "options.hpp"
#include "parts.hpp"

namespace sparsecl::detail::multigrid {

/// Gershgorin's bound scales the rows, so that no eigenvalue is above 1. It replaces an estimate,
/// so a refresh need not wait, and the smoother cannot diverge on a definite matrix. A sharp
/// estimate would save a beam about a quarter of its iterations.
inline smoother_factory polynomial_smoother(std::size_t degree, std::size_t repeats) {
    // A higher degree damps a wider interval. This is a fit to the lower ends that make the
    // V-cycle's bound least (Lottes, "Optimal polynomial smoothers for multigrid V-cycles", 2023).
    // At degree 1 it is exact: 1/3, which gives Jacobi the weight 3/2.
    constexpr double widening = 1.2;
    const double lowest = 1 / (1 + 2 * std::pow(static_cast<double>(degree), widening));
    return [=](const level_matrix& level, const level_layout& a, const smoother* /*earlier*/) {
        return new_shared<chebyshev_iteration>(
            a, level.safe_inverse_diagonal(),
            chebyshev_iteration::polynomial{lowest, 1, degree, repeats});
    };
}

/// Sweeps of any preconditioner, and of its adjoint after the correction if that is another.
inline smoother_factory sweeps_of(const preconditioner_factory& make, std::size_t sweeps,
                                  const preconditioner_factory& make_adjoint = {}) {
    return [=](const level_matrix& /*level*/, const level_layout& a, const smoother* earlier) {
        if (earlier != nullptr) return static_cast<const stationary_iteration*>(earlier)->on(a);
        const operator_ptr m = make(*a);
        return new_shared<stationary_iteration>(a, m, sweeps,
                                                make_adjoint ? make_adjoint(*a) : nullptr);
    };
}

inline smoother_factory smoother_for(const amg_options& options) {
    const auto sweep = [](triangle part) {
        return [part](const sparse_storage& a) {
            return make_gauss_seidel(a, part, {.multicolour = true});
        };
    };
    const auto factors = [](const sparse_storage& a) { return make_ilu0(a, {}, "AMG's ILU(0)"); };
    switch (options.smoother) {
    case amg_smoother::jacobi: return polynomial_smoother(1, options.sweeps);
    case amg_smoother::gauss_seidel:
        return sweeps_of(sweep(triangle::lower), options.sweeps, sweep(triangle::upper));
    case amg_smoother::ilu0: return sweeps_of(factors, options.sweeps);
    default: return polynomial_smoother(options.sweeps, 1);
    }
}

} // namespace sparsecl::detail::multigrid
