// Classical coarsening: some rows go on to the next level, and the others are interpolated.
#pragma once

#include "../operations/strongest.hpp"
#include "blocks.hpp"
#include "parts.hpp"
#include "splitting.hpp"
#include "strength.hpp"

#include SPARSECL_KERNELS(amg/classical.cl)

namespace sparsecl::detail::multigrid {

/// Extended+i interpolation over a distance of two, as a product of two matrices (Li, Sjogreen and
/// Yang, "A new class of AMG interpolation methods based on matrix-matrix multiplications", 2021).
/// Each row keeps its largest weights.
class classical_interpolation {
public:
    /// Waits.
    classical_interpolation(const level_matrix& level, const chosen_entries& strong,
                            const splitting& rows, std::size_t row_entries)
        : numbers_(rows.numbers), strong_(strong.kept.pattern), strong_places_(strong.places),
          direct_places_(flags_for(level.a.pattern)), row_entries_(row_entries) {
        for_each_row(level.a, kernels::amg_classical, "flag_direct", numbers_, strong_places_,
                     direct_places_);
        direct_ = keep_flagged(level.a, direct_places_).pattern;
        direct_.cols = rows.coarse_rows.size();
        spread_over(direct_, level.rows(), rows.coarse);
        map(direct_.owner(), level.a.program(kernels::amg_classical), "renumber_columns",
            direct_.nnz(), numbers_, direct_.columns);
    }

    /// For the level's present values. The first call chooses the entries that stay, and waits.
    [[nodiscard]] csr_arrays operator()(const level_matrix& level) const {
        const context& ctx = strong_.owner();
        const type_tag value = level.a.values.type();
        const csr_arrays direct{direct_, buffer::scratch(ctx, value, direct_.nnz())};
        const csr_arrays spreading{strong_, buffer::scratch(ctx, value, strong_.nnz())};
        const buffer beta = buffer::scratch(ctx, value, strong_.rows);
        for_each_row(level.a, kernels::amg_classical, "fill_direct", direct_places_, direct.values,
                     beta);
        level.rows().share(beta);
        for_each_row(level.a, kernels::amg_classical, "fill_spreading", numbers_, strong_places_,
                     level.roots, beta, spreading.values);
        const csr_arrays whole = product_(spreading, direct);

        if (!largest_) {
            const csr_arrays scores = magnitudes_of(whole);
            largest_.emplace(scores, flag_largest(scores, row_entries_));
            largest_->kept.values = {};
        }
        const csr_pattern& kept = largest_->kept.pattern;
        csr_arrays p{kept, buffer::recycled(ctx, value, kept.nnz())};
        for_each_row(whole, kernels::amg_classical, "truncate_rows", largest_->places, p.values);
        return p;
    }

private:
    buffer numbers_;
    csr_pattern strong_;
    buffer strong_places_;
    csr_pattern direct_;
    buffer direct_places_;
    std::size_t row_entries_;
    repeated_product product_;
    mutable std::optional<chosen_entries> largest_;
};

/// Approximate ideal restriction: R A vanishes on the fine rows that matter most to each coarse one
/// within a distance of two (Manteuffel, Ruge and Southworth, "Nonsymmetric algebraic multigrid
/// based on local approximate ideal restriction", 2018).
class ideal_restriction {
public:
    /// Waits.
    ideal_restriction(const level_matrix& level, const splitting& rows)
        : owners_(rows.coarse_rows), most_(local_inverse_entries(level.a, row_entries)) {
        // A lower share only makes the coarse levels denser.
        constexpr float least_share = 0.1F;
        const csr_arrays all = scores_for(level.a.pattern);
        const buffer flags = flags_for(all.pattern);
        for_each_row(level.a, kernels::amg_classical, "measure_reach", scalar(least_share),
                     rows.numbers, level.diagonal, level.roots, all.values, flags);
        csr_arrays reach = keep_flagged(all, flags);
        // Long rows would fill the product.
        if (has_rows_longer_than(reach.pattern, 2 * most_))
            reach = largest_beside_own(reach, most_);
        const csr_arrays first =
            take_rows(reach, {.rows = owners_.size(), .cols = all.pattern.cols, .list = owners_});
        pattern_ =
            largest_beside_own(spgemm::product(first.reader(), reach.reader()), most_, owners_)
                .pattern;
        spread_over(pattern_, rows.coarse, level.rows());
    }

    [[nodiscard]] csr_arrays operator()(const level_matrix& level) const {
        return local_inverse(level.a, pattern_, most_, owners_);
    }

private:
    /// With half as many, finite elements take a quarter more iterations.
    static constexpr std::size_t row_entries = 16;

    buffer owners_;
    std::size_t most_;
    csr_pattern pattern_;
};

class classical_coarsening final : public coarsening {
public:
    /// Waits.
    static std::optional<coarse_level> choose(const level_matrix& given, double strength,
                                              bool restricts_ideally) {
        const level_matrix level = with_ghosts(given, restricts_ideally);
        const csr_arrays pulls = scores_for(level.a.pattern);
        for_each_row(level.a, kernels::amg_classical, "measure_pulls", level.diagonal, level.roots,
                     pulls.values);
        const chosen_entries strong = strong_entries(pulls, strength, judged_by::own_row);
        const splitting rows = split(level.a.pattern, strong.kept);
        if (!is_worth_a_level(rows.coarse.total(), level)) return {};

        // An ideal restriction leaves less for the interpolation to do.
        const std::size_t row_entries = restricts_ideally ? 2 : 4;
        const auto made = new_shared<classical_coarsening>(
            classical_interpolation(level, strong, rows, row_entries));
        if (restricts_ideally) made->restriction_.emplace(level, rows);
        coarse_level next = made->coarsen(given);
        next.made_by = made;
        return next;
    }

    explicit classical_coarsening(classical_interpolation interpolation)
        : interpolation_(std::move(interpolation)) {}

    [[nodiscard]] coarse_level coarsen(const level_matrix& given) const override {
        const level_matrix level = with_ghosts(given, restriction_.has_value());
        const csr_arrays p = interpolation_(level);
        const csr_arrays r = restriction_ ? (*restriction_)(level) : spread_adjoint(p);
        return {p, r, outer_(r, inner_(given.a, p))};
    }

private:
    /// The ideal restriction reads the rows at a distance of two.
    static level_matrix with_ghosts(const level_matrix& level, bool restricts_ideally) {
        return level.with_layers(restricts_ideally ? 2 : 1);
    }

    classical_interpolation interpolation_;
    /// None if R = P^H.
    std::optional<ideal_restriction> restriction_;
    repeated_product inner_;
    repeated_product outer_;
};

} // namespace sparsecl::detail::multigrid
