// IDR(s) in Van Gijzen and Sonneveld's biorthogonal form, for any square matrix. An iteration takes
// one product.
#pragma once

#include "solver.hpp"
#include "vector_block.hpp"

namespace sparsecl {
namespace detail {

/// See kernels/solvers/idr.cl.
class idr_method final : public method {
public:
    explicit idr_method(const linear_system& given)
        : method(given, kernels::idr, shadows_for(given)), s_(shadows_for(given)), g_(x, s_),
          u_(x, s_), v_(scratch_like(x)), z_(vector_if(bool{given.m})),
          small_(buffer::scratch(x.owner(), x.type(), s_ * (s_ + 2))) {
        program.define("SHADOWS", s_);
        set_watches_itself();
    }

    void iterate(std::size_t count) override {
        const auto k = static_cast<cl_uint>(count % (s_ + 1));
        if (k == s_) {
            const strided& z = preconditioned(r, z_);
            multiply(z, v_, product_dots::against(r.storage, sums));
            step("idr_reduce", z_.storage, v_.storage, r.storage, x); // r -= omega A z
        } else {
            if (k == 0) shadow_dots(r);
            scalar_step("idr_plan", k, small_);
            step("idr_combine", k, small_, g_, r.storage, v_.storage);            // v = r - G c
            step("idr_direction", k, small_, preconditioned(v_, z_).storage, u_); // U c + omega v
            multiply(u_[k], g_[k]);
            shadow_dots(g_[k]);
            scalar_step("idr_biorthogonalise", k, small_);
            step("idr_advance", k, small_, g_, u_, r.storage, x); // r -= beta g[k]
        }
        has_summed(r_dot_r);
        watch();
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
        step("idr_shadow_dots", system.first_unknown, g);
        has_summed(own_channels, s_);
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

} // namespace detail

/// idr(a, b, x, options) or idr(a, b, x, m, options)
inline constexpr detail::solver<detail::idr_method> idr;

} // namespace sparsecl
