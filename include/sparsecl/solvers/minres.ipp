// The bodies of minres.hpp.
#pragma once

#include "minres.hpp"

#include "../operations/spmm.hpp"
#include "method.hpp"

#include SPARSECL_KERNELS(solvers/minres.cl)

namespace sparsecl::detail {

/// See kernels/solvers/minres.cl.
class minres_method final : public method {
public:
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
        // q = A z;  next v = (q - delta v) / gamma - (gamma / old gamma) old v
        // next z = M^-1 next v
        multiply(z_[now], q_, {sums});
        step("minres_lanczos", {v_dot_z, 1}, q_.storage, v_[now].storage, v_[next].storage);
        if (system.m) {
            system.m->apply(v_[next], z_[next]);
            dot(v_[next], z_[next], v_dot_z);
        }
        // next w = (z / gamma - near w - far old w) / pivot;  x += cosine eta next w
        step("minres_update", {r_dot_r, 1}, z_[now].storage, v_[next].storage, w_[now].storage,
             w_[next].storage, r.storage, x, best_x_.storage, norm_weights);
    }

    void end_cycle(std::size_t /*iterations*/) override {
        local_step("minres_go_back", no_sums, best_x_.storage, x);
    }

private:
    static constexpr cl_uint v_dot_z = own_channels;

    void begin() override {
        scale_matrix_once(q_);
        if (system.m) system.m->apply(r, z_[0]);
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

SPARSECL_BODY std::shared_ptr<method> make_minres(const linear_system& system) {
    return new_shared<minres_method>(system);
}

} // namespace sparsecl::detail
