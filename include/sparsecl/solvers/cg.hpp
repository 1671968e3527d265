// Conjugate gradients, for symmetric or Hermitian matrices that are definite.
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

/// See kernels/solvers/cg.cl.
class cg_method final : public method {
public:
    explicit cg_method(const linear_system& given)
        : method(given, kernels::cg, 2 * bank_channels), diagonal_(given.m.diagonal),
          has_own_z_(given.m && diagonal_.size() == 0), p_(scratch_like(x)), q_(scratch_like(x)),
          z_(vector_if(has_own_z_)) {
        program.define("DIAGONAL", diagonal_.size() != 0 ? 1 : 0);
        program.define("OWN_Z", has_own_z_ ? 1 : 0);
    }

    [[nodiscard]] bool needs_symmetry() const override { return true; }

    void iterate(std::size_t k) override {
        if (has_own_z_ && k != 0) {
            system.m.apply(r, z_);
            step("cg_measure", residual_channel, r.storage, q_.storage, z_.storage);
            step("cg_direction", residual_channel, z_.storage, p_.storage); // p = z + beta p
        }
        multiply(p_, q_, {sums, diagonal_});
        // x += alpha p;  r -= alpha q;  and unless z is a vector of its own, the next p.
        const cl_uint bank = std::exchange(residual_channel, other_bank());
        step("cg_step", bank, residual_channel, q_.storage, diagonal_, r.storage, p_.storage, x);
    }

private:
    enum in_bank : cl_uint { r_dot_z = 1, q_dot_direction, bank_channels };

    [[nodiscard]] cl_uint other_bank() const {
        return 2 * cl_uint{r_dot_r} + cl_uint{bank_channels} - residual_channel;
    }

    void begin() override {
        scale_matrix_once(q_);
        system.m ? system.m.apply(r, p_) : copy_disjoint(r, p_);
        if (system.is_preconditioned) balance(p_);
        sums.set_to_zero();
        partial_dot(r, r, sums, residual_channel);
        partial_dot(r, p_, sums, residual_channel + r_dot_z);
    }

    buffer diagonal_;
    bool has_own_z_;
    strided p_;
    strided q_;
    strided z_;
};

} // namespace detail

/// cg(a, b, x, options) or cg(a, b, x, m, options). M must be symmetric and definite too, though it
/// may vary a little between calls.
inline constexpr detail::solver<detail::cg_method> cg;

} // namespace sparsecl
