// The bodies of bicgstab.hpp.
#pragma once

#include "bicgstab.hpp"

#include "../operations/spmm.hpp"
#include "method.hpp"

#include SPARSECL_KERNELS(solvers/bicgstab.cl)

namespace sparsecl::detail {

/// See kernels/solvers/bicgstab.cl.
class bicgstab_method final : public method {
public:
    explicit bicgstab_method(const linear_system& given)
        : method(given, kernels::bicgstab, 1), shadow_(scratch_like(x)), p_(scratch_like(x)),
          v_(scratch_like(x)), t_(scratch_like(x)), y_(vector_if(bool{given.m})),
          z_(vector_if(bool{given.m})) {}

    void iterate(std::size_t /*k*/) override {
        // p = r + beta (p - omega v)
        step("bicgstab_direction", no_sums, r.storage, v_.storage, p_.storage);
        // y = M^-1 p;  v = A y;  alpha = (shadow . r) / (shadow . v);  r -= alpha v
        const strided& y = preconditioned(p_, y_);
        multiply(y, v_, product_dots::against(shadow_.storage, sums));
        step("bicgstab_half", no_sums, v_.storage, r.storage);
        // z = M^-1 r;  t = A z;  omega = (t . r) / (t . t);  x += alpha y + omega z;  r -= omega t
        const strided& z = preconditioned(r, z_);
        multiply(z, t_, product_dots::against(r.storage, sums));
        step("bicgstab_finish", {r_dot_r, 2}, shadow_.storage, y.storage, z_.storage, t_.storage,
             r.storage, x);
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

SPARSECL_BODY std::shared_ptr<method> make_bicgstab(const linear_system& system) {
    return new_shared<bicgstab_method>(system);
}

} // namespace sparsecl::detail
