// The bodies of pipelined_cg.hpp.
#pragma once

#include "pipelined_cg.hpp"

#include "../operations/spmm.hpp"
#include "method.hpp"

#include SPARSECL_KERNELS(solvers/pipelined_cg.cl)

namespace sparsecl::detail {

/// See kernels/solvers/pipelined_cg.cl.
class pipelined_cg_method final : public method {
public:
    explicit pipelined_cg_method(const linear_system& given)
        : method(given, kernels::pipelined_cg, std::size_t{2} * bank_channels),
          u_(given.m ? scratch_like(x) : r), w_(scratch_like(x)), m_(vector_if(bool{given.m})),
          n_(scratch_like(x)), p_(scratch_like(x)), s_(scratch_like(x)),
          q_(vector_if(bool{given.m})), z_(scratch_like(x)) {
        program.define("PRECONDITIONED", given.m ? 1 : 0);
    }

    void iterate(std::size_t /*k*/) override {
        const cl_uint bank = residual_channel;
        residual_channel = bank == first_bank ? first_bank + bank_channels : first_bank;
        // m = M^-1 w;  n = A m
        all_reduce([&] { multiply(preconditioned(w_, m_), n_); });
        step("pipelined_cg_step", {residual_channel, bank_channels}, bank, residual_channel,
             real(least_fall()), m_.storage, n_.storage, z_.storage, q_.storage, s_.storage,
             p_.storage, w_.storage, system.m ? u_.storage : buffer(), r.storage, x, norm_weights);
    }

private:
    /// An iteration reads its sums from one bank of channels, and leaves the next one's in the
    /// other. A bank starts with r . r.
    enum in_bank : cl_uint { r_dot_u = 1, w_dot_u, bank_channels };
    static constexpr cl_uint first_bank = r_dot_r;

    /// u = M^-1 r;  w = A u
    void begin() override {
        scale_matrix_once(w_);
        if (system.m) system.m->apply(r, u_);
        if (system.is_preconditioned) balance(u_);
        multiply(u_, w_);
        for (const strided* direction : {&p_, &s_, &q_, &z_}) direction->storage.set_to_zero();
        measure_residual(n_, residual_channel);
        dot(r, u_, residual_channel + r_dot_u);
        dot(w_, u_, residual_channel + w_dot_u);
    }

    /// The recurrences for u and w keep the rounding of their first terms, and magnify it. So a
    /// cycle ends once r . u has fallen this far.
    [[nodiscard]] double least_fall() const {
        constexpr double magnification = 1e3;
        const type_tag type =
            system.preconditioner_rounds ? x.type().in_single_precision() : x.type();
        return std::pow(magnification * type.unit_roundoff(), 2);
    }

    strided u_;
    strided w_;
    strided m_;
    strided n_;
    strided p_;
    strided s_;
    strided q_;
    strided z_;
};

SPARSECL_BODY std::shared_ptr<method> make_pipelined_cg(const linear_system& system) {
    return new_shared<pipelined_cg_method>(system);
}

} // namespace sparsecl::detail
