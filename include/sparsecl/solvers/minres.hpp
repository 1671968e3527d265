// Paige and Saunders's MINRES, for symmetric or Hermitian matrices, definite or not.
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

/// See kernels/solvers/minres.cl.
class minres_method final : public method {
public:
    static constexpr method_kind kind = method_kind::symmetric;

    explicit minres_method(const linear_system& given)
        : method(given, kernels::minres, 1), q_(scratch_like(x)),
          best_x_(scratch_like(x)), v_{scratch_like(x), scratch_like(x)},
          z_{vector_if(bool{given.m}), vector_if(bool{given.m})}, w_{scratch_like(x),
                                                                     scratch_like(x)} {
        if (!given.m) z_ = v_;
    }

    void iterate(std::size_t k) override {
        const std::size_t now = k % 2;
        const std::size_t next = 1 - now; // until it is written, the one before
        multiply(z_[now], q_, {sums});
        step("minres_lanczos", q_.storage, v_[now].storage, v_[next].storage);
        has_summed(v_dot_z);
        if (system.m) {
            system.m.apply(v_[next], z_[next]);
            dot(v_[next], z_[next], v_dot_z);
        }
        step("minres_update", z_[now].storage, v_[next].storage, w_[now].storage, w_[next].storage,
             r.storage, x, best_x_.storage, norm_weights);
        has_summed(r_dot_r);
    }

    void end_run(std::size_t /*iterations*/) override {
        local_step("minres_go_back", best_x_.storage, x);
    }

private:
    static constexpr cl_uint v_dot_z = own_channels;

    void begin() override {
        scale_matrix_once(q_);
        if (system.m) system.m.apply(r, z_[0]);
        if (system.is_preconditioned) balance(z_[0]);
        copy_disjoint(r, v_[0]);
        for (const strided& before : {v_[1], w_[0], w_[1]}) before.storage.set_to_zero();
        measure_residual(q_, r_dot_r);
        dot(r, z_[0], v_dot_z);
        scalar_step("minres_begin");
    }

    strided q_;
    strided best_x_;
    /// The last two Lanczos vectors, their images under M^-1, and the last two directions.
    std::array<strided, 2> v_;
    std::array<strided, 2> z_;
    std::array<strided, 2> w_;
};

} // namespace detail

/// minres(a, b, x, options) or minres(a, b, x, m, options). M must be positive definite.
inline constexpr detail::solver<detail::minres_method> minres;

} // namespace sparsecl
