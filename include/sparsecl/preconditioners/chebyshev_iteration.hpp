// Chebyshev's iteration by its three-term recurrence (Golub and Varga, "Chebyshev semi-iterative
// methods", 1961), which serves as a preconditioner and as multigrid's smoother.
#pragma once

#include "../solvers/smoother.hpp"

#include <numbers>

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

        /// The steps of Richardson's iteration that give the same polynomial: the inverses of its
        /// roots. That suits any preconditioner, but only a low degree.
        [[nodiscard]] std::vector<double> step_lengths() const {
            std::vector<double> lengths;
            for (std::size_t k = 0; k < degree; ++k) {
                const double turn = (static_cast<double>(k) + 0.5) / static_cast<double>(degree);
                lengths.push_back(2 / (highest + lowest +
                                       (highest - lowest) * std::cos(std::numbers::pi * turn)));
            }
            return lengths;
        }
    };

    chebyshev_iteration(operator_ptr a, buffer weights, const polynomial& wanted)
        : a_(std::move(a)), weights_(std::move(weights)), wanted_(wanted) {}

    [[nodiscard]] operator_shape shape() const override { return a_->shape(); }

    /// A `start` without columns stands for zero, and saves a product.
    void resume(const dense_block& b, const dense_block& start,
                const dense_block& result) const override {
        const double centre = (wanted_.highest + wanted_.lowest) / 2;
        const double radius = (wanted_.highest - wanted_.lowest) / 2;
        const std::size_t steps = wanted_.degree * wanted_.repeats;

        dense_block x = start;
        dense_block old;
        double rho = 0;
        for (std::size_t k = 0; k < steps; ++k) {
            const bool is_first = k % wanted_.degree == 0;
            const double old_rho = is_first ? 0 : rho;
            rho = is_first ? radius / centre : 1 / (2 * centre / radius - rho);
            const double gain = is_first ? 1 / centre : 2 * rho / radius;
            const dense_block next = k + 1 == steps ? result : scratch_like(b);
            step(rho * old_rho, gain, {elements_of(b), weights_, is_first ? buffer() : old.storage},
                 x, next);
            old = std::exchange(x, next);
        }
    }

private:
    /// next = x + keep (x - old) + gain W (b - A x)
    void step(double keep, double gain, const smoothing_step& given, const dense_block& x,
              const dense_block& next) const {
        const type_tag type = next.type();
        if (x.cols != 0 &&
            a_->relax(scalar::of(type, gain), x, scalar::of(type, keep), next, given))
            return;
        const dense_block a_x = x.cols != 0 ? scratch_like(x) : dense_block{};
        if (x.cols != 0) a_->apply(x, a_x);
        map(next.owner(), block_program(kernels::chebyshev, next), "chebyshev_step",
            next.elements(), scalar::of(type.real_part(), keep), scalar::of(type.real_part(), gain),
            weights_, given.b, a_x.storage, x.storage, given.old, elements_of(next));
    }

    void compute(const dense_block& b, const dense_block& x) const override { resume(b, {}, x); }

    operator_ptr a_;
    buffer weights_;
    polynomial wanted_;
};

} // namespace sparsecl::detail
