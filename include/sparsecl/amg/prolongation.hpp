// Makes a smooth prolongation P of a tentative one T.
#pragma once

#include "../preconditioners/chebyshev_iteration.hpp"
#include "strength.hpp"
#include "tentative.hpp"

#include SPARSECL_KERNELS(amg/energy.cl)
#include SPARSECL_KERNELS(amg/prolongation.cl)

namespace sparsecl::detail::multigrid {

/// P = (I - omega W A) T. Further steps then lower the energy of its columns without changing its
/// pattern, or what it makes of the coarse near-null vectors (Mandel, Brezina and Vanek, "Energy
/// optimization of algebraic multigrid bases", 1999).
class prolongation {
public:
    /// With one near-null vector, `filter` has the entries of A that smooth. The others can then
    /// be moved to the diagonal, which would harm several vectors.
    prolongation(block_matrix tentative, candidates coarse_vectors, const chosen_entries* filter,
                 std::size_t steps, double omega)
        : tentative_(std::move(tentative)), coarse_vectors_(std::move(coarse_vectors)),
          omega_(omega) {
        constexpr std::size_t most_projected_vectors = 6;
        if (filter != nullptr) {
            filtered_ = block_pattern::covering(filter->kept.pattern, 1);
            places_ = filter->places;
        }
        // The projection would lose too many digits in single precision.
        if (tentative_.values.type().needs_fp64() &&
            tentative_.pattern->width <= most_projected_vectors)
            steps_ = steps;
    }

    /// For the level's present values, which `a` has as blocks.
    [[nodiscard]] block_matrix operator()(const level_matrix& level, const block_matrix& a) const {
        const std::size_t steps = steps_ == 0 || a.pattern->has_long_rows() ? 0 : steps_;
        if (filtered_ && steps == 0) return product_(smoothing(level), tentative_);
        const buffer weights = level.safe_inverse_diagonal();
        block_matrix p = product_(filtered_ ? smoothing(level) : a, tentative_);
        if (!filtered_) by_rows("smooth_tentative", omega_, weights, p, tentative_.by_node());

        // These steps damp the part of the spectrum of W A that so small a pattern can reach.
        const chebyshev_iteration::polynomial damping{0.15, 0.9, steps};
        for (const double length : damping.step_lengths()) {
            p = p.with_rows(column_space(a.pattern->nodes));
            by_rows("lower_energy", length, weights, p, coarse_vectors_for(p),
                    product_within(p.pattern, a, p).values);
        }
        return p;
    }

private:
    [[nodiscard]] buffer coarse_vectors_for(const block_matrix& p) const {
        return coarse_vectors_.on_nodes(column_space(p.pattern->nodes));
    }

    [[nodiscard]] block_matrix smoothing(const level_matrix& level) const {
        const type_tag value = level.a.values.type();
        block_matrix s{filtered_, filtered_->new_values(value)};
        for_each_row(level.a, kernels::amg_prolongation, "fill_smoothing",
                     scalar::of(value.real_part(), omega_), level.diagonal, level.roots, places_,
                     tentative_.by_node(), coarse_vectors_for(tentative_), s.values);
        return s;
    }

    template <class... Arguments>
    static void by_rows(const char* kernel, double length, const buffer& weights,
                        const block_matrix& p, const Arguments&... others) {
        const context& ctx = p.pattern->nodes.owner();
        launch(ctx, p.by_node().program(kernels::amg_energy).define("VECTORS", p.pattern->width),
               kernel, groups_for_each(ctx, weights.size()), weights.size(),
               static_cast<cl_uint>(p.pattern->height),
               scalar::of(weights.type().real_part(), length), weights, others..., p.by_node());
    }

    block_matrix tentative_;
    candidates coarse_vectors_;
    double omega_;
    std::size_t steps_ = 0;
    /// These two are empty without a filter.
    block_pattern_ptr filtered_;
    buffer places_;
    repeated_product product_;
};

} // namespace sparsecl::detail::multigrid
