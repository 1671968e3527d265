// Chebyshev's iteration by its three-term recurrence (Golub and Varga, "Chebyshev semi-iterative
// methods", 1961), which serves as a preconditioner and as multigrid's smoother.
#pragma once

#include "../solvers/smoother.hpp"

#include SPARSECL_KERNELS(preconditioners/chebyshev.cl)

namespace sparsecl::detail {

/// Multiplies the error by the polynomial in W A that is least on an interval of its eigenvalues,
/// for a diagonal W.
class chebyshev_iteration final : public smoother {
public:
    struct polynomial {
        double lowest;
        double highest;
        std::size_t degree;
        /// With degree 1, these are sweeps of Jacobi's iteration.
        std::size_t repeats = 1;
    };

    chebyshev_iteration(operator_ptr a, buffer weights, const polynomial& wanted)
        : a_(std::move(a)), weights_(std::move(weights)), wanted_(wanted) {}

    [[nodiscard]] operator_shape shape() const override { return a_->shape(); }

    /// An empty `start` stands for zero, and saves a product. b may be `result`.
    void resume(const strided& b, const strided& start, const strided& result) const override {
        const double centre = (wanted_.highest + wanted_.lowest) / 2;
        const double radius = (wanted_.highest - wanted_.lowest) / 2;
        const std::size_t steps = wanted_.degree * wanted_.repeats;
        const type_tag real = b.type().real_part();
        const strided a_x = scratch_like(b);
        strided x = start;
        strided old;
        double rho = 0;
        for (std::size_t k = 0; k < steps; ++k) {
            const bool is_first = k % wanted_.degree == 0;
            const double old_rho = is_first ? 0 : rho;
            rho = is_first ? radius / centre : 1 / (2 * centre / radius - rho);
            if (x.size != 0) a_->apply(x, a_x);
            // next = x + rho old_rho (x - old) + gain W (b - A x)
            const double gain = is_first ? 1 / centre : 2 * rho / radius;
            const strided next = k + 1 == steps ? result : old.size != 0 ? old : scratch_like(b);
            map(b.owner(), {{kernels::chebyshev}, b.type()}, "chebyshev_step", b.size,
                scalar::of(real, rho * old_rho), scalar::of(real, gain), weights_, b, a_x.storage,
                x.storage, old.storage, next);
            old = std::exchange(x, next);
        }
    }

private:
    void compute(const strided& b, const strided& x) const override { resume(b, {}, x); }

    operator_ptr a_;
    buffer weights_;
    polynomial wanted_;
};

} // namespace sparsecl::detail
