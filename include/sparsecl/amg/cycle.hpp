// The multigrid cycle, as operators that nest: a V-cycle is a two-grid cycle whose coarse solver is
// the next level's cycle.
#pragma once

#include "../solvers/smoother.hpp"

namespace sparsecl::detail::multigrid {

/// P C R, where C approximates the inverse of the coarse matrix.
class coarse_correction final : public linear_operator {
public:
    coarse_correction(operator_ptr p, operator_ptr coarse_solver, operator_ptr r)
        : p_(std::move(p)), coarse_solver_(std::move(coarse_solver)), r_(std::move(r)) {}

    [[nodiscard]] operator_shape shape() const override {
        operator_shape own = p_->shape();
        own.cols = own.rows;
        return own;
    }

    void multiply(const product& operands) const override {
        const strided& y = operands.y;
        const strided coarse_b =
            strided::whole(buffer::scratch(y.owner(), y.type(), r_->shape().rows));
        r_->apply(operands.x, coarse_b);
        const strided coarse_x = scratch_like(coarse_b);
        coarse_solver_->apply(coarse_b, coarse_x);
        p_->multiply({operands.alpha, coarse_x, operands.beta, y});
    }

private:
    operator_ptr p_;
    operator_ptr coarse_solver_;
    operator_ptr r_;
};

/// Smooths from zero, corrects, and smooths again. It is symmetric if A and the correction are.
class two_grid_cycle final : public vector_map {
public:
    /// The correction may be null, and is multiplied by `weight`.
    two_grid_cycle(operator_ptr a, std::shared_ptr<const smoother> smoothing,
                   operator_ptr correction, double weight = 1)
        : a_(std::move(a)), smoothing_(std::move(smoothing)), correction_(std::move(correction)),
          weight_(weight) {}

    [[nodiscard]] operator_shape shape() const override { return a_->shape(); }

private:
    void compute(const strided& b, const strided& x) const override {
        const strided guess = scratch_like(b);
        smoothing_->apply(b, guess);
        if (correction_) { // guess += weight P C R (b - A guess)
            const strided r = scratch_like(b);
            a_->residual(b, guess, r);
            correction_->multiply(
                {scalar::of(b.type(), weight_), r, scalar::of(b.type(), 1), guess});
        }
        smoothing_->resume(b, guess, x);
    }

    operator_ptr a_;
    std::shared_ptr<const smoother> smoothing_;
    operator_ptr correction_;
    double weight_;
};

} // namespace sparsecl::detail::multigrid
