// Saad and Schultz's restarted GMRES, for any square matrix, and its flexible form.
#pragma once

#include "solver.hpp"
#include "vector_block.hpp"

namespace sparsecl {
namespace detail {

/// A run is a cycle between restarts. See kernels/solvers/gmres.cl.
template <bool IsFlexible>
class gmres_method final : public method {
public:
    explicit gmres_method(const linear_system& given)
        : method(given, kernels::gmres, 2 * length_for(given)), length_(length_for(given)),
          keeps_z_(IsFlexible && given.m), v_(x, length_ + 1), kept_z_(x, keeps_z_ ? length_ : 0),
          z_(vector_if(bool{given.m})),
          small_(buffer::scratch(x.owner(), x.type(), (2 * length_ + 6) * (length_ + 1))) {
        program.define("CHUNK", chunk);
        set_watches_itself();
    }

    [[nodiscard]] std::size_t longest_run() const override { return length_; }

    void iterate(std::size_t j) override {
        const strided& w = r;
        multiply(preconditioned(v_[j], keeps_z_ ? kept_z_[j] : z_), w);
        project(j, w);                                               // h = V^H w
        step("gmres_orthogonalise", small(j), small_, w.storage, v_); // v[j + 1] = w - V h
        scalar_step("gmres_rotate", small(j), small_);
    }

    /// x += M^-1 V y, with the y that leaves the least residual.
    void end_run(std::size_t iterations) override {
        if (iterations == 0) return;
        scalar_step("gmres_solve", small(iterations), small_);
        step("gmres_combine", small(iterations), small_, keeps_z_ ? kept_z_ : v_, r.storage);
        axpby_range(number(step_unit()), keeps_z_ ? r : preconditioned(r, z_), number(1), x);
    }

private:
    /// How many basis vectors a work-item takes inner products with.
    static constexpr std::size_t chunk = 8;

    static std::size_t length_for(const linear_system& given) {
        constexpr std::size_t longest = 1000;
        const std::size_t wanted = given.options.restart;
        if (wanted == 0 || wanted > longest)
            fail<invalid_argument>({"the restart must be from 1 to ", longest, ", not ", wanted});
        return std::max<std::size_t>(std::min({wanted, given.x.size, given.options.max_iterations}), 1);
    }

    [[nodiscard]] size_pair small(std::size_t j) const { return {j, length_}; }

    void begin() override {
        scale_matrix_once(v_[0]);
        copy_disjoint(r, v_[0]);
        partial_dot(r, r, sums, r_dot_r);
        scalar_step("gmres_begin", small(0), small_);
    }

    void project(std::size_t j, const strided& w) {
        const context& ctx = x.owner();
        const std::size_t chunks = divide_up(j + 1, chunk);
        // All groups should run at once, so that those which share rows find w in the cache.
        const std::size_t room = divide_up(profile_of(ctx).max_groups / 2, chunks);
        const std::size_t strips = std::min(groups_for(ctx, x.size), room);
        launch(ctx, program, "gmres_dots", strips * chunks, x.size, size_pair{j, chunks}, v_,
               w.storage, sums);
        launch(ctx, program, "gmres_totals", 2 * (j + 1), small(j), small_, sums,
               static_cast<cl_uint>(strips));
        scalar_step("gmres_coefficients", small(j), small_);
    }

    std::size_t length_;
    bool keeps_z_;
    vector_block v_;
    vector_block kept_z_;
    strided z_;
    buffer small_;
};

} // namespace detail

/// gmres(a, b, x, options) or gmres(a, b, x, m, options)
inline constexpr detail::solver<detail::gmres_method<false>> gmres;
/// The same for an m that varies between calls, such as another solver. It keeps twice the vectors.
inline constexpr detail::solver<detail::gmres_method<true>> fgmres;

} // namespace sparsecl
