// The bodies of cocg.hpp.
#pragma once

#include "cocg.hpp"

#include "method.hpp"

#include SPARSECL_KERNELS(solvers/cocg.cl)

namespace sparsecl::detail {

/// See kernels/solvers/cocg.cl.
class cocg_method final : public method {
public:
    explicit cocg_method(const linear_system& given)
        : method(given, kernels::cocg, 2),
          has_separate_z_(given.m && given.m->as_diagonal() == nullptr),
          diagonal_(given.m && !has_separate_z_ ? *given.m->as_diagonal() : buffer()),
          p_(scratch_like(x)), q_(scratch_like(x)), z_(vector_if(has_separate_z_)) {}

    void iterate(std::size_t k) override {
        if (has_separate_z_ && k != 0) { // begin() has set the first z
            system.m->apply(r, z_);
            bilinear_dot(r, z_, r_dot_z);
        }
        // beta = (r . z) / (old r . z);  p = z + beta p
        step("cocg_direction", no_sums, r.storage, diagonal_, z_.storage, p_.storage);
        // q = A p;  alpha = (r . z) / (p . q);  x += alpha p;  r -= alpha q
        multiply(p_, q_);
        bilinear_dot(p_, q_, p_dot_q);
        step("cocg_update", {r_dot_r, 2}, p_.storage, q_.storage, diagonal_, r.storage, x,
             norm_weights);
    }

private:
    static constexpr cl_uint r_dot_z = own_channels;
    static constexpr cl_uint p_dot_q = own_channels + 1;

    void begin() override {
        scale_matrix_once(q_);
        const strided& z = preconditioned(r, has_separate_z_ ? z_ : p_);
        if (system.is_preconditioned) balance(z);
        measure_residual(q_, r_dot_r);
        bilinear_dot(r, z, r_dot_z);
    }

    void bilinear_dot(const strided& left, const strided& right, cl_uint which) {
        local_step("cocg_dot", {which, 1}, which, left.storage, right.storage);
    }

    bool has_separate_z_;
    /// M^-1, if that is diagonal.
    buffer diagonal_;
    strided p_;
    strided q_;
    strided z_;
};

SPARSECL_BODY std::shared_ptr<method> make_cocg(const linear_system& system) {
    return new_shared<cocg_method>(system);
}

} // namespace sparsecl::detail
