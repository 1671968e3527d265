// Tries new factors on a right side without any structure, and tells what they are worth.
#pragma once

#include "left_out.hpp"
#include "refinement.hpp"

namespace sparsecl::detail {

/// From the best to the worst.
enum class verdict : std::uint8_t {
    exact,     ///< the factors are those of A, to rounding
    refinable, ///< they are those of a nearby matrix, for which refinement makes up
    useless,   ///< they have grown too far for that
    singular,  ///< A cannot be told from a singular matrix
};

/// Its calls wait.
class factor_probe {
public:
    explicit factor_probe(const refined_solver& solver)
        : solver_(&solver), factors_(solver.factors_.get()), a_(solver.a_.get()),
          roundoff_(a_->values.type().unit_roundoff()) {}

    /// A small pivot is one reason to look for a null vector, and a large x the other.
    [[nodiscard]] verdict judge(bool has_small_pivot) const {
        const strided b = without_structure(a_->values.type(), factors_->scales.rows, 0);
        const strided x = scratch_like(b);
        const strided r = scratch_like(b);
        solve(b, x);
        const auto sizes = solver_->sizes_of(b, x, r, factors_->scales);
        const bool is_large = sizes.scaled.b < factors_->limits.doubtful * sizes.scaled.x;
        if ((has_small_pivot || is_large) && leads_to_null_vector(x)) return verdict::singular;

        const double error = solver_->errors_of(sizes).worse();
        if (error <= 4 * solver_->enough()) return verdict::exact;
        const strided change = scratch_copy(x);
        const bool converges = solver_->refine(b, x, steps).converged();
        if (is_null(x, r)) return verdict::singular;
        if (!converges) return verdict::useless;

        // The inertia and the determinant stand if the factors' inverse is near A's. Of an ill
        // conditioned matrix, that can only be asked roughly.
        constexpr double most_growth = 1e4;
        constexpr double roughly = 0.01;
        axpby_range(solver_->number(-1), x, solver_->number(1), change);
        const double allowed =
            error <= most_growth * roundoff_ ? roughly : factors_->limits.doubtful;
        return euclidean_norm(change) <= allowed * euclidean_norm(x) ? verdict::exact
                                                                     : verdict::refinable;
    }

    /// By what factor a solve misses its aims, on a right side that a singular A can reach. They
    /// are a residual near rounding, from an x that has not strayed far along the null vectors, in
    /// too few steps for GMRES. On a singular system that may break down for the next right side.
    ///
    /// The null vectors magnify rounding by a chance amount, so one good solve proves little. Each
    /// multiple of the right side rounds anew.
    [[nodiscard]] double shortfall_within_range() const {
        double worst = 0;
        for (const double multiple : {1.0, 0.9, 0.7, 0.6})
            worst = std::max(worst, shortfall_for(multiple));
        return worst;
    }

private:
    [[nodiscard]] double shortfall_for(double multiple) const {
        constexpr double most_iterations = 2;
        constexpr double most_growth = 256;
        const strided x = without_structure(a_->values.type(), factors_->scales.columns, 1);
        const strided b = scratch_like(x);
        scale_range(solver_->number(multiple), x);
        const double size = euclidean_norm(x);
        a_->apply(x, b);
        solve(b, x);
        const solve_report report = solver_->refine(b, x, steps);
        if (!std::isfinite(report.residual)) return HUGE_VAL;
        return std::max({report.converged() ? 0.0 : 2.0,
                         report.residual / (accurate * solver_->enough()),
                         static_cast<double>(report.iterations) / most_iterations,
                         euclidean_norm(x) / size / most_growth});
    }

    static constexpr std::size_t steps = 4;
    /// A change of each row by so many roundoffs is none that A could tell.
    static constexpr double unseen = 4;
    /// A solve within so many is accurate enough for inverse iteration.
    static constexpr double accurate = 1000;

    void solve(const strided& b, const strided& x) const {
        factors_->solve(direct_form::plain, b, x);
    }

    /// Whether |b| and |r| are within so many roundoffs of |x|, where each row of A has a norm
    /// near 1. That must hold with the columns scaled and as they are, since a poor scaling can
    /// make any matrix look singular. Sets r = b - A x.
    [[nodiscard]] bool are_within(const strided& b, double of_b, const strided& r, double of_r,
                                  const strided& x) const {
        const auto holds = [&](const buffer& levelling, const buffer& columns) {
            const solution_sizes found = solver_->sizes_of(b, x, r, {levelling, columns}).scaled;
            return std::isnormal(found.x) && found.b <= of_b * roundoff_ * found.x &&
                   found.r <= of_r * roundoff_ * found.x;
        };
        if (!holds(solver_->norms().levelling, factors_->scales.columns)) return false;
        const binary_scales none = binary_scales::none(a_->csr());
        return holds(scaled_norms(a_->arrays(), none).levelling, none.columns);
    }

    /// Sets r = -A x.
    [[nodiscard]] bool is_null(const strided& x, const strided& r) const {
        const strided zero = scratch_like(x);
        fill_range(zero, solver_->number(0));
        return are_within(zero, 0, r, unseen, x);
    }

    /// One step of inverse iteration finds one, if the factors are accurate. If they are those of
    /// A + E, then x -= (A + E)^-1 A x converges to one.
    [[nodiscard]] bool leads_to_null_vector(const strided& start) const {
        const strided b = scratch_like(start);
        const strided x = scratch_like(start);
        const strided r = scratch_like(start);
        map(b.owner(), scaling_program(b.type()), "feed_back", b.size, factors_->scales,
            start.storage, b.storage);
        solve(b, x);
        if (are_within(b, unseen, r, accurate, x)) return true;
        for (std::size_t step = 1; !is_null(x, r); ++step) {
            if (step == steps) return false;
            solve(r, r);
            axpby_range(solver_->number(1), r, solver_->number(1), x);
        }
        return true;
    }

    const refined_solver* solver_;
    const numeric_factors* factors_;
    const sparse_storage* a_;
    double roundoff_;
};

} // namespace sparsecl::detail
