// CG with a product and one or more steps in each iteration.
#pragma once

#include "method.hpp"

#include SPARSECL_KERNELS(solvers/cg.cl)

namespace sparsecl::detail {

/// See kernels/solvers/cg.cl.
class cg_method : public method {
public:
    explicit cg_method(const linear_system& given,
                       std::size_t channels = std::size_t{2} * bank_channels)
        : method(given, kernels::cg, channels),
          has_separate_z_(given.m && given.m->as_diagonal() == nullptr),
          diagonal_(given.m && !has_separate_z_ ? *given.m->as_diagonal() : buffer()),
          p_(scratch_like(x)), q_(scratch_like(x)), z_(vector_if(has_separate_z_)) {
        program.define("DIAGONAL", given.m && !has_separate_z_ ? 1 : 0);
        program.define("SEPARATE_Z", has_separate_z_ ? 1 : 0);
        program.define("AT_ONCE", at_once());
    }

    [[nodiscard]] std::optional<product_dots> usual_dots() const override {
        if (!has_separate_z_) return {};
        return product_dots{sums};
    }

    void iterate(std::size_t k) override {
        const cl_uint bank = residual_channel;
        residual_channel = bank == first_bank ? second_bank : first_bank;
        has_separate_z_ ? iterate_with_z(k, bank, residual_channel)
                        : iterate_fused(k, bank, residual_channel);
    }

    void end_cycle(std::size_t iterations) override {
        // x += alpha p
        if (!has_separate_z_ && iterations % 2 == 1) step("cg_last_update", no_sums, p_.storage, x);
    }

protected:
    /// z = M^-1 r
    void first_direction(const strided& z) {
        scale_matrix_once(q_);
        system.m ? system.m->apply(r, z) : copy_disjoint(r, z);
        if (system.is_preconditioned) balance(z);
    }

    /// p = M^-1 r, with the sums r . r and r . p.
    void begin() override {
        partial_count = groups_for(x.owner(), x.size);
        first_direction(p_);
        sums.set_to_zero();
        measure_residual(q_, residual_channel);
        dot(r, p_, residual_channel + r_dot_z);
    }

    [[nodiscard]] const buffer& diagonal() const { return diagonal_; }

private:
    /// An iteration reads its sums from one bank of channels, and leaves the next one's in the
    /// other. A bank starts with r . r.
    enum in_bank : cl_uint { q_dot_direction = 1, r_dot_z, bank_channels };
    static constexpr cl_uint first_bank = r_dot_r;
    static constexpr cl_uint second_bank = first_bank + bank_channels;

    void iterate_with_z(std::size_t k, cl_uint bank, cl_uint next_bank) {
        if (k != 0) { // begin() has set the first p
            // z = M^-1 r;  beta = -(q . z) / (p . q);  p = z + beta p
            system.m->apply(r, z_);
            local_step("cg_dots", {bank + q_dot_direction, 2}, bank, r.storage, q_.storage,
                       z_.storage);
            step("cg_direction", no_sums, bank, z_.storage, p_.storage);
        }
        // q = A p;  alpha = (r . z) / (p . q);  x += alpha p;  r -= alpha q
        multiply(p_, q_, {sums});
        step("cg_update", {next_bank, 1}, bank, next_bank, q_.storage, p_.storage, r.storage, x,
             norm_weights);
    }

    /// The fused step keeps the last two directions and no residual, so r's memory holds every
    /// other direction.
    void iterate_fused(std::size_t k, cl_uint bank, cl_uint next_bank) {
        const strided& p = k % 2 == 0 ? p_ : r;
        const strided& other_p = k % 2 == 0 ? r : p_;
        // q = A p;  alpha = (r . z) / (p . q);  x += alpha p;  z -= alpha M^-1 q;  p = z + beta p
        multiply(p, q_, {sums, diagonal_});
        const std::size_t groups = fused_groups();
        const cl_uint channels = system.m ? 3 : 2; // without M, r . z is r . r
        step_in(groups, x.size, "cg_fused_step", {next_bank, channels}, bank, next_bank, q_.storage,
                diagonal_, p.storage, other_p.storage, x, norm_weights);
        partial_count = groups;
    }

    /// The elements that a work-item of cg_fused_step has under way.
    [[nodiscard]] std::size_t at_once() const {
        return tuning_of(x.owner()).has_gpu_shapes() && x.type().bytes <= 8 ? 2 : 1;
    }
    /// Each group totals the sums for itself, so all should run at once. Half of the usual number
    /// do.
    [[nodiscard]] std::size_t fused_groups() const {
        const device_tuning& tuning = tuning_of(x.owner());
        return std::min(tuning.groups_for(divide_up(x.size, at_once())), tuning.max_groups / 2);
    }

    bool has_separate_z_;
    /// M^-1, if that is diagonal.
    buffer diagonal_;
    strided p_;
    strided q_;
    strided z_;
};

} // namespace sparsecl::detail
