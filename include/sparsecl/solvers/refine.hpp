// Iterative refinement: corrects x with a rough solver, and gives up after nine steps in a row that
// bring no lower residual.
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

class refinement final : public method {
public:
    static constexpr bool needs_preconditioner = true;

    explicit refinement(const linear_system& given)
        : method(given, kernels::refine, 0), z_(scratch_like(x)), q_(scratch_like(x)) {}

    /// So each correction starts from the true residual, scaled to suit single precision.
    [[nodiscard]] std::size_t longest_run() const override { return 1; }

    /// A correction can shrink the error and yet raise the residual, as multigrid's first does.
    [[nodiscard]] std::size_t patience() const override { return 8; }

    void iterate(std::size_t /*k*/) override {
        system.m.apply(r, z_);
        multiply(z_, q_, {sums});
        step("refine_step", z_.storage, q_.storage, r.storage, x); // x += z;  r -= A z
        has_summed(r_dot_r);
    }

private:
    void begin() override {}

    strided z_;
    strided q_;
};

} // namespace detail

/// refine(a, b, x, m, options), where m(r, z) solves A z = r roughly, usually in single precision.
inline constexpr detail::solver<detail::refinement> refine;

} // namespace sparsecl
