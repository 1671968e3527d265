// The smoothers that multigrid can be given.
#pragma once

#include "../operations/row_statistics.hpp"
#include "../preconditioners/chebyshev_iteration.hpp"
#include "../preconditioners/gauss_seidel.hpp"
#include "../preconditioners/ilu.hpp"
#include "../preconditioners/inverse_factors.hpp"
#include "../preconditioners/lanczos.hpp"
#include "../solvers/operator_product.hpp"
#include "options.hpp"
#include "parts.hpp"

namespace sparsecl::detail::multigrid {

using smoother_ptr = std::shared_ptr<const smoother>;

/// A higher degree damps a wider interval. This is a fit to the lower ends that make the V-cycle's
/// bound least (Lottes, "Optimal polynomial smoothers for multigrid V-cycles", 2023). At degree 1
/// it is exact: 1/3, which gives Jacobi the weight 3/2.
inline chebyshev_iteration::polynomial damping_up_to(double highest, std::size_t degree,
                                                     std::size_t repeats = 1) {
    constexpr double widening = 1.2;
    return {highest / (1 + 2 * std::pow(static_cast<double>(degree), widening)), highest, degree,
            repeats};
}

struct spectrum {
    /// Of M A, by Lanczos steps. Waits.
    spectrum(const level_to_smooth& level, const linear_operator& m) {
        // Eight find even a lone eigenvalue a quarter above the rest among a million, and a
        // smoother bears one that is less far out. Each further step does so among five times as
        // many.
        std::size_t steps = 8;
        for (std::size_t rows = 1'000'000; rows < level.matrix.rows().total(); rows *= 5) ++steps;
        constexpr double margin = 1.1;
        const buffer inverses = level.own_weights(level.matrix.coupled_inverse_diagonal());
        const tridiagonal t = lanczos(*level.a.whole, m, inverses, steps);
        highest = margin * t.largest_eigenvalue();
        is_indefinite = t.largest_eigenvalue(-1) > 0.01 * highest;
    }

    double highest;
    bool is_indefinite;
};

/// x += C A^H R (b - A x), where R and C divide by the sums of magnitudes in A's rows and columns
/// (Gilbert, "Iterative methods for the three-dimensional reconstruction of an object from
/// projections", 1972). It is slow, but magnifies no error, whatever the matrix.
inline smoother_ptr on_normal_equations(const level_to_smooth& level, std::size_t sweeps) {
    const csr_arrays turned = adjoint_arrays(level.matrix.a);
    const buffer row_sums = row_norms(level.matrix.a.reader(), norm_kind::one);
    level.matrix.rows().share(row_sums);
    for_each_row(turned, kernels::amg_unsymmetric_weights, "divide_by_sums",
                 row_norms(turned.reader(), norm_kind::one), row_sums);
    const csr_arrays m{turned.pattern, level.precision.inverse(turned.values)};
    return new_shared<stationary_iteration>(level.a.whole, split_for_products(m).whole, sweeps);
}

/// Gershgorin's bound scales the rows, so that no eigenvalue is above 1. That is tight for the
/// finest matrix of a stencil, and loose for a product R A P, where `may_estimate` allows a
/// sharper bound by Lanczos steps.
inline smoother_ptr polynomial_smoother(const level_to_smooth& level, std::size_t degree,
                                        std::size_t repeats, bool may_estimate) {
    const buffer weights = level.own_weights(level.matrix.safe_inverse_diagonal());
    double highest = 1;
    if (may_estimate && !level.is_finest) {
        const spectrum found(level, diagonal_operator(weights));
        if (found.is_indefinite) return on_normal_equations(level, degree * repeats);
        highest = std::clamp(found.highest, 0.5, 1.0);
    }
    return new_shared<chebyshev_iteration>(level.a.whole, weights,
                                           damping_up_to(highest, degree, repeats));
}

/// Damped Jacobi for a matrix that is not Hermitian, unless a trial shows it to magnify the error.
/// Waits.
inline smoother_ptr tried_jacobi(const level_to_smooth& level, std::size_t sweeps) {
    const buffer weights = level.own_weights(level.matrix.damped_inverse_diagonal());
    const auto jacobi = [&](std::size_t count) {
        return new_shared<chebyshev_iteration>(level.a.whole, weights,
                                               chebyshev_iteration::polynomial{1, 1, 1, count});
    };
    // The first sweeps remove what decays quickly, and would hide what grows.
    const smoother_ptr trial = jacobi(6);
    const dense_block error = dense_block::of(random_vector(level.a.whole->shape()));
    const dense_block later = scratch_like(error);
    const dense_block zero = scratch_like(error);
    zero.storage.set_to_zero();
    trial->resume(zero, error, later);
    trial->resume(zero, later, error);
    const collective* const ranks = level.matrix.rows().ranks();
    if (euclidean_norm(elements_of(error), ranks) <= euclidean_norm(elements_of(later), ranks))
        return jacobi(sweeps);
    return on_normal_equations(level, sweeps);
}

/// Chebyshev's iteration with a factorised approximate inverse. Unlike a diagonal, that reaches the
/// errors which cost little in a badly shaped element.
class inverse_smoother final : public smoother {
public:
    /// Waits.
    inverse_smoother(const level_to_smooth& level, std::size_t degree, std::size_t row_entries,
                     bool is_hermitian, const inverse_smoother* earlier) {
        entries_ = earlier != nullptr
                       ? earlier->entries_
                       : new_shared<inverse_pattern>(level.matrix.a,
                                                     level.matrix.coupled_inverse_diagonal(),
                                                     is_hermitian, row_entries);
        const auto [upper, lower] = entries_->factors_of(level.matrix.a);
        const operator_ptr m = product_of(
            {split_for_products(level.precision.transfer(upper)).whole,
             split_for_products({lower.pattern, level.precision.inverse(lower.values)}).whole});
        // L A U has a unit diagonal, so its eigenvalues reach 1, and seldom pass 2 by much.
        const double highest = is_hermitian ? std::max(spectrum(level, *m).highest, 1.0) : 2;
        iteration_ = new_shared<stationary_iteration>(
            level.a.whole, m, damping_up_to(highest, degree).step_lengths());
    }

    [[nodiscard]] operator_shape shape() const override { return iteration_->shape(); }
    [[nodiscard]] bool resumes_in_place() const override { return true; }
    void resume(const dense_block& b, const dense_block& start,
                const dense_block& x) const override {
        iteration_->resume(b, start, x);
    }

private:
    void compute(const dense_block& b, const dense_block& x) const override {
        iteration_->apply(b, x);
    }

    std::shared_ptr<const inverse_pattern> entries_;
    smoother_ptr iteration_;
};

/// Sweeps of any preconditioner, and of its adjoint after the correction if that is another. Each
/// process makes them for its own rows and columns.
inline smoother_factory sweeps_of(const preconditioner_factory& make, std::size_t sweeps,
                                  const preconditioner_factory& make_adjoint = {}) {
    return [=](const level_to_smooth& level, const smoother* earlier) {
        const auto& [a, block] = level.a;
        if (earlier != nullptr)
            return static_cast<const stationary_iteration*>(earlier)->on(a, *block);
        const operator_ptr m = make(*block);
        return new_shared<stationary_iteration>(a, m, sweeps,
                                                make_adjoint ? make_adjoint(*block) : nullptr);
    };
}

struct smoother_rule {
    amg_smoother kind = amg_smoother::chebyshev;
    std::size_t sweeps = 2;
    /// Of FSAI's factors.
    std::size_t row_entries = 16;
};

inline smoother_factory smoother_by(smoother_rule rule, bool is_hermitian, bool may_estimate) {
    const auto sweep = [](triangle part) {
        return [part](const sparse_storage& a) {
            return make_gauss_seidel(a, part, {.multicolour = true});
        };
    };
    const auto factors = [](const sparse_storage& a) { return make_ilu0(a, {}, "AMG's ILU(0)"); };
    if (rule.kind == amg_smoother::gauss_seidel)
        return sweeps_of(sweep(triangle::lower), rule.sweeps, sweep(triangle::upper));
    if (rule.kind == amg_smoother::ilu0) return sweeps_of(factors, rule.sweeps);
    return [=](const level_to_smooth& level, const smoother* earlier) -> smoother_ptr {
        if (rule.kind == amg_smoother::fsai)
            return new_shared<inverse_smoother>(level, rule.sweeps, rule.row_entries, is_hermitian,
                                                static_cast<const inverse_smoother*>(earlier));
        if (rule.kind == amg_smoother::chebyshev)
            return polynomial_smoother(level, rule.sweeps, 1, is_hermitian && may_estimate);
        return is_hermitian ? polynomial_smoother(level, 1, rule.sweeps, may_estimate)
                            : tried_jacobi(level, rule.sweeps);
    };
}

} // namespace sparsecl::detail::multigrid
