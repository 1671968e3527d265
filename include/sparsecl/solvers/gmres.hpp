// Saad and Schultz's restarted GMRES, for any square matrix, and its flexible form.
#pragma once

#include "solver.hpp"
#include "vector_block.hpp"

namespace sparsecl {
namespace detail {

/// A run is a cycle between restarts. See gmres.cl and hessenberg.cl in kernels/solvers/.
template <bool IsFlexible>
class gmres_method final : public method {
public:
    explicit gmres_method(const linear_system& given)
        : method(given, kernels::hessenberg, 2 * length_for(given)), length_(length_for(given)),
          keeps_z_(IsFlexible && given.m),
          runs_ahead_(!IsFlexible && !given.m.call && length_ <= most_ahead),
          chunk_(profile_of(x.owner()).has_gpu_shapes() ? 8 : most_ahead), v_(x, length_ + 1),
          kept_z_(x, keeps_z_ ? length_ : 0), z_(vector_if(bool{given.m})),
          u_(vector_if(runs_ahead_)),
          small_(buffer::scratch(x.owner(), x.type(), (2 * length_ + 8) * (length_ + 1))) {
        program.add(kernels::gmres).define("CHUNK", chunk_).define("PARTS", most_ahead / chunk_);
        set_watches_itself();
    }

    [[nodiscard]] std::size_t longest_run() const override { return length_; }
    [[nodiscard]] bool keeps_x_current() const override { return false; }
    bool take_more_care() override { return std::exchange(runs_ahead_, false); }

    void iterate(std::size_t j) override {
        const strided& w = r;
        if (j == 0 || !looks_ahead(j - 1)) {
            multiply(preconditioned(v_[j], keeps_z_ ? kept_z_[j] : z_), w);
            total_dots(j, partial_dots(j, w));
        }
        // h = V^H w
        scalar_step("gmres_column", at(j), small_, static_cast<cl_uint>(looks_ahead(j)));
        if (looks_ahead(j)) {
            multiply(preconditioned(w, z_), u_);
            advance(j, w);
        } else {
            step("gmres_orthogonalise", at(j), small_, v_, w.storage); // v[j + 1] = w - V h
            has_summed(r_dot_r);
            rotate(j, r_dot_r, partial_count);
        }
    }

    /// x += M^-1 V y, with the y that leaves the least residual.
    void end_run(std::size_t iterations) override {
        if (iterations == 0) return;
        scalar_step("gmres_solve", at(iterations), small_, static_cast<cl_uint>(runs_ahead_));
        step("gmres_combine", at(iterations), small_, keeps_z_ ? kept_z_ : v_, r.storage);
        axpby_range(number(step_unit()), keeps_z_ ? r : preconditioned(r, z_), number(1), x);
    }

private:
    static constexpr std::size_t most_ahead = 32;

    static std::size_t length_for(const linear_system& given) {
        constexpr std::size_t longest = 1000;
        const std::size_t wanted = given.options.restart;
        if (wanted == 0 || wanted > longest)
            fail<invalid_argument>({"the restart must be from 1 to ", longest, ", not ", wanted});
        return std::max<std::size_t>(
            std::min({wanted, given.unknowns, given.options.max_iterations}), 1);
    }

    [[nodiscard]] size_pair at(std::size_t j) const { return {j, length_}; }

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
            std::min(partial_count, divide_up(profile_of(x.owner()).max_groups / 2, chunks));
        launch(x.owner(), program, "gmres_dots", strips * chunks, x.size, size_pair{j, chunks}, v_,
               w.storage, sums);
        return strips;
    }

    void total_dots(std::size_t j, std::size_t strips) {
        has_summed(own_channels, 2 * (j + 1), strips);
        share_sums();
        launch(x.owner(), program, "gmres_totals", 2 * (j + 1), at(j), small_, sums,
               static_cast<cl_uint>(strips));
    }

    void advance(std::size_t j, const strided& w) {
        const std::size_t parts = std::bit_ceil(divide_up(j + 1, chunk_));
        // Its registers let a quarter of the usual groups run at once.
        const std::size_t strips =
            std::min(groups_for(x.owner(), x.size * parts), profile_of(x.owner()).max_groups / 4);
        step_in(strips, x.size, "gmres_advance", at(j), small_, v_, w.storage, u_.storage,
                static_cast<cl_uint>(parts));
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

} // namespace detail

/// gmres(a, b, x, options) or gmres(a, b, x, m, options)
inline constexpr detail::solver<detail::gmres_method<false>> gmres;
/// The same for an m that varies between calls, such as another solver. It keeps twice the vectors.
inline constexpr detail::solver<detail::gmres_method<true>> fgmres;

} // namespace sparsecl
