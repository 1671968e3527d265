// Conjugate gradients, for symmetric or Hermitian matrices that are definite.
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

/// See kernels/solvers/cg.cl.
class cg_method final : public method {
public:
    static constexpr method_kind kind = method_kind::symmetric;

    explicit cg_method(const linear_system& given)
        : method(given, kernels::cg, std::size_t{2} * bank_channels), diagonal_(given.m.diagonal),
          has_own_z_(given.m && !given.m.is_diagonal), p_(scratch_like(x)), q_(scratch_like(x)),
          z_(vector_if(has_own_z_)) {
        program.define("DIAGONAL", given.m.is_diagonal ? 1 : 0);
        program.define("OWN_Z", has_own_z_ ? 1 : 0);
        program.define("AT_ONCE", at_once());
    }

    void iterate(std::size_t k) override {
        const cl_uint bank = std::exchange(residual_channel, other_bank());
        if (has_own_z_) {
            if (k != 0) {
                system.m.apply(r, z_);
                local_step("cg_measure", bank, r.storage, q_.storage, z_.storage);
                has_summed(bank + r_dot_z, 2);
                step("cg_direction", bank, z_.storage, p_.storage); // p = z + beta p
            }
            multiply(p_, q_, {sums});
            step("cg_descend", bank, residual_channel, q_.storage, p_.storage, r.storage, x,
                 norm_weights);
            has_summed(residual_channel);
        } else { // all of that in one pass, with the directions taking turns in p and r
            const strided& p = k % 2 == 0 ? p_ : r;
            multiply(p, q_, {sums, diagonal_});
            const std::size_t groups = step_groups();
            step_in(groups, x.size, "cg_step", bank, residual_channel, q_.storage, diagonal_,
                    p.storage, (k % 2 == 0 ? r : p_).storage, x, norm_weights);
            partial_count = groups;
            has_summed(residual_channel, 1, groups);
            if (system.m) has_summed(residual_channel + r_dot_z, 1, groups);
            has_summed(residual_channel + q_dot_direction, 1, groups);
        }
    }

    void end_run(std::size_t iterations) override {
        if (!has_own_z_ && iterations % 2 == 1) step("cg_catch_up", p_.storage, x);
    }

private:
    enum in_bank : cl_uint { r_dot_z = 1, q_dot_direction, bank_channels };

    [[nodiscard]] cl_uint other_bank() const {
        return 2 * cl_uint{r_dot_r} + cl_uint{bank_channels} - residual_channel;
    }

    /// The elements that a work-item of cg_step has under way.
    [[nodiscard]] std::size_t at_once() const {
        return profile_of(x.owner()).has_gpu_shapes() && x.type().bytes <= 8 ? 2 : 1;
    }
    /// Each group totals the sums for itself, so all should run at once.
    [[nodiscard]] std::size_t step_groups() const {
        const device_profile& profile = profile_of(x.owner());
        return std::min(profile.groups_for(divide_up(x.size, at_once())), profile.max_groups / 2);
    }

    void begin() override {
        partial_count = groups_for(x.owner(), x.size);
        scale_matrix_once(q_);
        system.m ? system.m.apply(r, p_) : copy_disjoint(r, p_);
        if (system.is_preconditioned) balance(p_);
        sums.set_to_zero();
        measure_residual(q_, residual_channel);
        dot(r, p_, residual_channel + r_dot_z);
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
