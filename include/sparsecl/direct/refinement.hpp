// Solves with the factors, measures the backward error, and refines x until that is at rounding:
// first by plain steps, then by GMRES on each correction (Carson and Higham, "A new analysis of
// iterative refinement and its application to accurate solution of ill-conditioned sparse linear
// systems", 2017).
#pragma once

#include "../solvers/gmres.hpp"
#include "../solvers/solve_system.hpp"
#include "factors.hpp"

namespace sparsecl::detail {

/// The infinity norms of r = b - A x, b and x.
struct solution_sizes {
    double r;
    double b;
    double x;

    /// |r| / (|A| |x| + |b|)
    [[nodiscard]] double backward_error(double a) const { return r == 0 ? 0 : r / a / (x + b / a); }
};

/// The scaled system's does not depend on units.
struct backward_errors {
    double plain = 0;
    double scaled = 0;

    /// NaN if either is.
    [[nodiscard]] double worse() const {
        return plain < scaled || std::isnan(scaled) ? scaled : plain;
    }
};

/// One form of the system. Its calls wait.
class refined_solver {
public:
    /// `a` is in that form already.
    refined_solver(std::shared_ptr<const numeric_factors> factors, direct_form form,
                   std::shared_ptr<const sparse_storage> a)
        : factors_(std::move(factors)), form_(form), a_(std::move(a)),
          scales_(factors_->scales_in(form)),
          norms_({device_graph::narrow(a_->csr()), a_->values}, scales_) {}

    [[nodiscard]] const scaled_norms& norms() const { return norms_; }

    /// B is apart from X.
    [[nodiscard]] std::vector<solve_report> solve(const dense_block& b,
                                                  const dense_block& x) const {
        constexpr std::size_t most_iterations = 300;
        factors_->solve(form_, b, x);
        std::vector<solve_report> reports;
        for (std::size_t j = 0; j < b.cols; ++j)
            reports.push_back(refine(b.column(j), x.column(j), most_iterations));
        return reports;
    }

private:
    friend class factor_probe;

    /// The backward error that counts as rounding.
    [[nodiscard]] double enough() const { return 32 * a_->values.type().unit_roundoff(); }

    [[nodiscard]] scalar number(double value) const { return scalar::of(a_->values.type(), value); }

    struct both_sizes {
        solution_sizes plain;
        solution_sizes scaled;
    };

    /// Sets r = b - A x.
    [[nodiscard]] both_sizes sizes_of(const strided& b, const strided& x, const strided& r,
                                      const binary_scales& scales) const {
        const context& ctx = x.owner();
        a_->residual(b, x, r);
        const buffer partials = make_partials(ctx, x.type(), 6);
        map(ctx, scaling_program(x.type()), "measure_solution", x.size, r, b, x, scales, partials);
        const real_totals found =
            read_real_totals(partials, groups_for(ctx, x.size), reduction::maximum);
        return {{found[0], found[1], found[2]}, {found[3], found[4], found[5]}};
    }

    [[nodiscard]] backward_errors errors_of(const both_sizes& sizes) const {
        return {sizes.plain.backward_error(norms_.plain),
                sizes.scaled.backward_error(norms_.scaled)};
    }

    [[nodiscard]] backward_errors measure(const strided& b, const strided& x,
                                          const strided& r) const {
        return errors_of(sizes_of(b, x, r, scales_));
    }

    [[nodiscard]] solve_report refine(const strided& b, const strided& x,
                                      std::size_t most_iterations) const {
        const strided r = scratch_like(x);
        backward_errors errors = measure(b, x, r);
        solve_report report;
        for (bool is_slow = false;
             errors.worse() > enough() && report.iterations < most_iterations;) {
            const strided next = scratch_like(x);
            if (is_slow) {
                report.iterations += correct_by_gmres(r, next);
            } else {
                factors_->solve(form_, r, next);
                ++report.iterations;
            }
            axpby_range(number(1), x, number(1), next);
            const backward_errors then = measure(b, next, r);
            const double gain = errors.worse() / then.worse();
            if (gain > 1) {
                copy_disjoint(next, x);
                errors = then;
            } else {
                a_->residual(b, x, r);
            }
            if (is_slow && !(gain > 2)) break;
            is_slow = is_slow || !(gain > 8);
        }
        // The residual of a long row has rounding errors of its own.
        report.status = errors.worse() <= 4 * enough()  ? solve_status::converged
                        : std::isfinite(errors.worse()) ? solve_status::stagnation
                                                        : solve_status::not_finite;
        report.backward_error = errors.plain;
        if (errors.plain != 0) report.residual = euclidean_norm(r) / euclidean_norm(b);
        return report;
    }

    /// Returns the iterations.
    [[nodiscard]] std::size_t correct_by_gmres(const strided& r, const strided& correction) const {
        const operator_ptr m =
            make_operator(a_->shape(), [this](const strided& b, const strided& x) {
                factors_->solve(form_, b, x);
            });
        const solve_options options{
            .tolerance = 1e-6, .max_iterations = 50, .restart = 50, .warm_start = false};
        return check_and_solve(fgmres_definition, a_, r, correction, m, options).iterations + 1;
    }

    std::shared_ptr<const numeric_factors> factors_;
    direct_form form_;
    std::shared_ptr<const sparse_storage> a_;
    binary_scales scales_;
    scaled_norms norms_;
};

} // namespace sparsecl::detail
