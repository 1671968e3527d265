// Van der Vorst's BiCGStab, for any square matrix. An iteration takes two products.
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

/// See kernels/solvers/bicgstab.cl.
class bicgstab_method final : public method {
public:
    explicit bicgstab_method(const linear_system& given)
        : method(given, kernels::bicgstab, 1), shadow_(scratch_like(x)), p_(scratch_like(x)),
          v_(scratch_like(x)), t_(scratch_like(x)), y_(vector_if(bool{given.m})),
          z_(vector_if(bool{given.m})) {}

    void iterate(std::size_t /*k*/) override {
        step("bicgstab_direction", r.storage, v_.storage, p_.storage); // p = r + beta (p - omega v)
        const strided& y = preconditioned(p_, y_);
        multiply(y, v_, product_dots::against(shadow_.storage, sums));
        step("bicgstab_half", v_.storage, r.storage); // r -= alpha v
        const strided& z = preconditioned(r, z_);
        multiply(z, t_, product_dots::against(r.storage, sums));
        // x += alpha y + omega z;  r -= omega t
        step("bicgstab_finish", shadow_.storage, y.storage, z_.storage, t_.storage, r.storage, x);
        has_summed(r_dot_r, 2);
    }

private:
    void begin() override {
        scale_matrix_once(v_);
        copy_disjoint(r, shadow_);
        for (const cl_uint each : {r_dot_r, own_channels}) dot(r, r, each);
    }

    strided shadow_;
    strided p_;
    strided v_;
    strided t_;
    strided y_;
    strided z_;
};

} // namespace detail

/// bicgstab(a, b, x, options) or bicgstab(a, b, x, m, options)
inline constexpr detail::solver<detail::bicgstab_method> bicgstab;

} // namespace sparsecl
