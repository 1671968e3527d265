// The multigrid cycle, as operators that nest: a V-cycle is a two-grid cycle whose coarse solver is
// the next level's cycle.
#pragma once

#include "../solvers/operator_product.hpp"
#include "../solvers/smoother.hpp"

namespace sparsecl::detail::multigrid {

/// Smooths from zero, corrects, and smooths again. It is symmetric if A and the correction are.
class two_grid_cycle final : public block_map {
public:
    /// The correction is P C R, where C approximates the inverse of the coarse matrix. It may be
    /// null, and is multiplied by `weight`.
    two_grid_cycle(operator_ptr a, std::shared_ptr<const smoother> smoothing,
                   operator_ptr correction, double weight = 1)
        : a_(std::move(a)), smoothing_(std::move(smoothing)), correction_(std::move(correction)),
          weight_(weight) {}

    [[nodiscard]] operator_shape shape() const override { return a_->shape(); }

private:
    void compute(const dense_block& b, const dense_block& x) const override {
        const dense_block guess = smoothing_->resumes_in_place() ? x : scratch_like(b);
        smoothing_->apply(b, guess);
        if (correction_) { // guess += weight P C R (b - A guess)
            const dense_block r = scratch_like(b);
            a_->residual(b, guess, r);
            correction_->multiply_block(scalar::of(b.type(), weight_), r, scalar::of(b.type(), 1),
                                        guess);
        }
        smoothing_->resume(b, guess, x);
    }

    operator_ptr a_;
    std::shared_ptr<const smoother> smoothing_;
    operator_ptr correction_;
    double weight_;
};

} // namespace sparsecl::detail::multigrid
