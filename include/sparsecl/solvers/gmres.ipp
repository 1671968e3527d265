// The bodies of gmres.hpp.
#pragma once

#include "gmres.hpp"

#include "../operations/spmm.hpp"
#include "method.hpp"
#include "vector_block.hpp"

#include <bit>

#include SPARSECL_KERNELS(solvers/gmres.cl)

namespace sparsecl::detail {

/// See gmres.cl and hessenberg.cl in kernels/solvers/.
class gmres_method final : public method {
public:
    gmres_method(const linear_system& given, bool is_flexible)
        : method(given, kernels::gmres, 2 * length_for(given)), length_(length_for(given)),
          keeps_z_((is_flexible && given.m) || given.preconditioner_rounds),
          runs_ahead_(!is_flexible && (!given.m || given.m->is_explicit()) &&
                      length_ <= most_ahead),
          chunk_(tuning_of(x.owner()).has_gpu_shapes() ? 8 : most_ahead), v_(x, length_ + 1),
          kept_z_(x, keeps_z_ ? length_ : 0), z_(vector_if(bool{given.m})),
          u_(vector_if(runs_ahead_)),
          small_(buffer::scratch(x.owner(), x.type(), (2 * length_ + 8) * (length_ + 1))) {
        program.define("CHUNK", chunk_).define("PARTS", most_ahead / chunk_);
        set_checks_itself();
    }

    [[nodiscard]] std::size_t longest_cycle() const override { return length_; }
    [[nodiscard]] bool keeps_x_current() const override { return false; }

    /// A callable may round unseen, and then M^-1 V y is not the sum of the M^-1 v[j] y[j].
    bool take_more_care() override {
        if (std::exchange(runs_ahead_, false)) return true;
        if (keeps_z_ || !system.is_preconditioned || system.m->is_explicit()) return false;
        kept_z_ = vector_block(x, length_);
        return keeps_z_ = true;
    }

    void iterate(std::size_t j) override {
        const strided& w = r;
        if (j == 0 || !looks_ahead(j - 1)) { // w = A M^-1 v[j]
            multiply(preconditioned(v_[j], keeps_z_ ? kept_z_[j] : z_), w);
            total_dots(j, partial_dots(j, w));
        }
        // h = V^H w
        scalar_step("gmres_column", at(j), small_, static_cast<cl_uint>(looks_ahead(j)));
        if (looks_ahead(j)) {
            // u = A M^-1 w;  v[j + 1] = w - V h;  next w = u - A M^-1 V h
            multiply(preconditioned(w, z_), u_);
            advance(j, w);
        } else {
            // v[j + 1] = w - V h
            step("gmres_orthogonalise", {r_dot_r, 1}, at(j), small_, v_, w.storage);
            rotate(j, r_dot_r, partial_count);
        }
    }

    /// x += M^-1 V y, with the y that leaves the least residual.
    void end_cycle(std::size_t iterations) override {
        if (iterations == 0) return;
        scalar_step("gmres_solve", at(iterations), small_, static_cast<cl_uint>(runs_ahead_));
        step("gmres_combine", no_sums, at(iterations), small_, keeps_z_ ? kept_z_ : v_, r.storage);
        axpby_range(number(step_unit()), keeps_z_ ? r : preconditioned(r, z_), number(1), x);
    }

private:
    /// The longest cycle whose basis vectors fit in the registers of gmres_advance.
    static constexpr std::size_t most_ahead = 32;

    static std::size_t length_for(const linear_system& given) {
        const std::size_t wanted = checked_restart(given.options);
        return std::max<std::size_t>(
            std::min({wanted, given.unknowns, given.options.max_iterations}), 1);
    }

    [[nodiscard]] size_pair at(std::size_t j) const { return {j, length_}; }

    /// The inner products of v[0] to v[j] with w and with v[j].
    static sums_to dots_of(std::size_t j) { return {own_channels, 2 * (j + 1)}; }

    /// An iteration that also finds the next w reads the basis once, not twice. That magnifies
    /// rounding, so it is for short cycles and exactly linear operators, and only for as long as it
    /// works.
    [[nodiscard]] bool looks_ahead(std::size_t j) const { return runs_ahead_ && j + 1 < length_; }

    void begin() override {
        scale_matrix_once(v_[0]);
        copy_disjoint(r, v_[0]);
        dot(r, r, r_dot_r);
        scalar_step("gmres_begin", at(0), small_);
    }

    /// All its groups should run at once, so that those which share rows find w in the cache.
    std::size_t partial_dots(std::size_t j, const strided& w) {
        const std::size_t chunks = divide_up(j + 1, chunk_);
        const std::size_t strips =
            std::min(partial_count, divide_up(tuning_of(x.owner()).max_groups / 2, chunks));
        launch(x.owner(), program, "gmres_dots", strips * chunks, x.size, size_pair{j, chunks}, v_,
               w.storage, sums);
        note_sums(dots_of(j), strips);
        return strips;
    }

    void total_dots(std::size_t j, std::size_t strips) {

        all_reduce();
        launch(x.owner(), program, "gmres_totals", 2 * (j + 1), at(j), small_, sums,
               static_cast<cl_uint>(strips));
    }

    void advance(std::size_t j, const strided& w) {
        const std::size_t parts = std::bit_ceil(divide_up(j + 1, chunk_));
        // Its registers let a quarter of the usual groups run at once.
        const std::size_t strips =
            std::min(groups_for(x.owner(), x.size * parts), tuning_of(x.owner()).max_groups / 4);
        step_in(strips, x.size, "gmres_advance", dots_of(j + 1), at(j), small_, v_, w.storage,
                u_.storage, static_cast<cl_uint>(parts));
        total_dots(j + 1, strips);
        rotate(j, own_channels + 2 * (j + 1) + 1, strips);
    }

    /// The channel holds so many partial sums of v[j + 1] . v[j + 1].
    void rotate(std::size_t j, std::size_t which, std::size_t count) {
        scalar_step("gmres_rotate", at(j), small_, static_cast<cl_uint>(which),
                    static_cast<cl_uint>(count));
    }

    std::size_t length_;
    bool keeps_z_;
    bool runs_ahead_;
    /// How many basis vectors a work-item has at hand.
    std::size_t chunk_;
    vector_block v_;
    vector_block kept_z_;
    strided z_;
    strided u_;
    buffer small_;
};

SPARSECL_BODY std::shared_ptr<method> make_gmres(const linear_system& system) {
    return new_shared<gmres_method>(system, false);
}

SPARSECL_BODY std::shared_ptr<method> make_fgmres(const linear_system& system) {
    return new_shared<gmres_method>(system, true);
}

} // namespace sparsecl::detail
