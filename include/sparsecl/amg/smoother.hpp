// A level's operator, and the sweeps that damp its rough errors.
#pragma once

#include "../optimize/choice.hpp"
#include "../preconditioners/gauss_seidel.hpp"
#include "../preconditioners/incomplete_factors.hpp"
#include "level_matrix.hpp"
#include "options.hpp"

namespace sparsecl::detail::multigrid {

/// Like a preconditioner's inside, it replaces its buffers on load().
class smoother {
public:
    smoother(const csr_pattern& pattern, const amg_options& options)
        : kind_(options.smoother), sweeps_(options.sweeps) {
        if (kind_ == amg_smoother::ilu0)
            factors_.emplace(pattern, "AMG's ILU(0)", factor_options{}, pattern_changes{});
        if (kind_ == amg_smoother::gauss_seidel)
            for (const triangle part : {triangle::lower, triangle::upper})
                relaxations_.emplace_back(pattern, relaxation_options{.multicolour = true},
                                          std::vector{part});
    }

    void load(const level_matrix& level) {
        const std::shared_ptr<sparse_storage> next = a ? a->clone() : fastest_by_model(level.a);
        if (a) next->assign(level.a);
        a = next;
        if (factors_) factors_->load(*a);
        for (relaxation& sweep : relaxations_) sweep.load(*a);
        if (is_polynomial()) weights_ = level.safe_inverse_diagonal();
    }

    /// From x = 0.
    void before(const strided& b, const strided& x) const { smooth(b, {}, x); }
    /// The adjoint of before(), from `start`, which it may overwrite.
    void after(const strided& b, const strided& start, const strided& x) const {
        smooth(b, start, x);
    }

    /// r = b - A x
    void residual(const strided& b, const strided& x, const strided& r) const {
        multiply(x, r);
        axpby_range(scalar::of(r.type(), 1), b, scalar::of(r.type(), -1), r);
    }

    std::shared_ptr<const sparse_storage> a;

private:
    [[nodiscard]] bool is_polynomial() const { return !factors_ && relaxations_.empty(); }

    void multiply(const strided& x, const strided& y) const {
        a->multiply({scalar::of(y.type(), 1), x, scalar::of(y.type(), 0), y});
    }

    void smooth(const strided& b, const strided& start, const strided& x) const {
        is_polynomial() ? by_polynomial(b, start, x) : by_solves(b, start, x);
    }

    /// The weights put the eigenvalues below 1. Chebyshev's polynomial is least from `low` up to
    /// there, which is about the choice that is best for the V-cycle's bound.
    void by_polynomial(const strided& b, strided x, const strided& result) const {
        const std::size_t degree = kind_ == amg_smoother::jacobi ? 1 : sweeps_;
        const double low = 1 / (1 + 2 * std::pow(static_cast<double>(degree), 1.2));
        const double centre = (1 + low) / 2;
        const double radius = (1 - low) / 2;
        const strided product = scratch_like(b);
        const type_tag real = b.type().real_part();
        strided old;
        double rho = radius / centre;
        for (std::size_t k = 0; k < sweeps_; ++k) {
            const bool is_fresh = k % degree == 0;
            const double old_rho =
                is_fresh ? 0 : std::exchange(rho, 1 / (2 * centre / radius - rho));
            if (x.size != 0) multiply(x, product);
            const strided next = k + 1 == sweeps_ ? result : old.size != 0 ? old : scratch_like(b);
            map(b.owner(), {{kernels::amg_smooth}, b.type()}, "polynomial_step", b.size,
                scalar::of(real, rho * old_rho),
                scalar::of(real, is_fresh ? 1 / centre : 2 * rho / radius), weights_, b,
                product.storage, x.storage, old.storage, next);
            old = std::exchange(x, next);
        }
    }

    void by_solves(const strided& b, const strided& start, const strided& x) const {
        const auto solve = [&](const strided& r, const strided& z) {
            factors_ ? factors_->apply(r, z) : relaxations_[start.size == 0 ? 0 : 1].apply(r, z);
        };
        start.size == 0 ? solve(b, x) : copy_disjoint(start, x);
        const strided r = scratch_like(b);
        for (std::size_t k = start.size == 0 ? 1 : 0; k < sweeps_; ++k) {
            residual(b, x, r);
            solve(r, r);
            axpby_range(scalar::of(r.type(), 1), r, scalar::of(r.type(), 1), x);
        }
    }

    amg_smoother kind_;
    std::size_t sweeps_;
    buffer weights_;
    std::vector<relaxation> relaxations_;
    std::optional<incomplete_factors> factors_;
};

} // namespace sparsecl::detail::multigrid
