// The bodies of idr.hpp.
#pragma once

#include "idr.hpp"

#include "../operations/spmm.hpp"
#include "method.hpp"
#include "vector_block.hpp"

#include SPARSECL_KERNELS(solvers/idr.cl)

namespace sparsecl::detail {

/// See kernels/solvers/idr.cl.
class idr_method final : public method {
public:
    explicit idr_method(const linear_system& given)
        : method(given, kernels::idr, shadows_for(given)), s_(shadows_for(given)), g_(x, s_),
          u_(x, s_), v_(scratch_like(x)), z_(vector_if(bool{given.m})),
          small_(buffer::scratch(x.owner(), x.type(), s_ * (s_ + 2))) {
        program.define("SHADOWS", s_);
        set_checks_itself();
    }

    void iterate(std::size_t count) override {
        const auto k = static_cast<cl_uint>(count % (s_ + 1));
        if (k == s_) {
            // z = M^-1 r;  v = A z;  x += omega z;  r -= omega v
            const strided& z = preconditioned(r, z_);
            multiply(z, v_, product_dots::against(r.storage, sums));
            step("idr_reduce", {r_dot_r, 1}, z_.storage, v_.storage, r.storage, x);
        } else {
            // c solves (P^H G) c = P^H r;  v = r - G c;  u[k] = U c + omega M^-1 v;  g[k] = A u[k]
            if (k == 0) shadow_dots(r);
            scalar_step("idr_plan", k, small_);
            step("idr_combine", no_sums, k, small_, g_, r.storage, v_.storage);
            step("idr_direction", no_sums, k, small_, preconditioned(v_, z_).storage, u_);
            multiply(u_[k], g_[k]);
            // g[k] is made orthogonal to the first k shadows;  x += beta u[k];  r -= beta g[k]
            shadow_dots(g_[k]);
            scalar_step("idr_biorthogonalise", k, small_);
            step("idr_advance", {r_dot_r, 1}, k, small_, g_, u_, r.storage, x);
        }
        check_convergence();
    }

private:
    static std::size_t shadows_for(const linear_system& given) {
        constexpr std::size_t most = 16;
        const std::size_t wanted = given.options.shadow_vectors;
        if (wanted == 0 || wanted > most)
            fail<invalid_argument>({"IDR takes 1 to ", most, " shadow vectors, not ", wanted});
        return std::clamp<std::size_t>(given.unknowns, 1, wanted);
    }

    void shadow_dots(const strided& g) {
        step("idr_shadow_dots", {own_channels, s_}, system.first_unknown, g);
    }

    void begin() override {
        scale_matrix_once(v_);
        g_.set_to_zero();
        u_.set_to_zero();
        scalar_step("idr_begin", small_);
    }

    std::size_t s_;
    vector_block g_;
    vector_block u_;
    strided v_;
    strided z_;
    buffer small_;
};

SPARSECL_BODY std::shared_ptr<method> make_idr(const linear_system& system) {
    return new_shared<idr_method>(system);
}

} // namespace sparsecl::detail
