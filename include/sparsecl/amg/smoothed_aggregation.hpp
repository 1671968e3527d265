// Coarsening by aggregation, plain or smoothed (Vanek, Mandel and Brezina, "Algebraic multigrid by
// smoothed aggregation for second and fourth order elliptic problems", 1996). Unless A is
// Hermitian, R^H is smoothed with A^H, so that it leans downwind as P leans upwind (Sala and
// Tuminaro, "A new Petrov-Galerkin smoothed aggregation preconditioner for nonsymmetric linear
// systems", 2008).
#pragma once

#include "parts.hpp"
#include "prolongation.hpp"

namespace sparsecl::detail::multigrid {

/// How many steps lower the prolongation's energy after its smoothing. On a coarse level they cost
/// little.
struct energy_steps {
    std::size_t finest = 0;
    std::size_t coarse = 0;
};

struct aggregation_rules {
    bool is_hermitian = true;
    bool is_smoothed = true;
    /// The shares of the strongest tie that join nodes, and that smooth the prolongation.
    double strength = usual_strength;
    double smoothing_strength = usual_strength;
    energy_steps steps{};
};

class smoothed_aggregation final : public coarsening {
public:
    /// What one level hands to the next.
    struct nodes_of_level {
        std::size_t side;
        candidates vectors;
        /// Null on the finest level and across processes, where it is found from the level's
        /// matrix.
        block_pattern_ptr blocks{};
        bool is_finest = true;
    };

    /// Replaces `given` by the coarse level's. Waits.
    static std::optional<coarse_level> choose(const level_matrix& level, nodes_of_level& given,
                                              const aggregation_rules& rules) {
        if (!given.blocks) given.blocks = block_pattern::covering(level.a.pattern, given.side);
        given.vectors = given.vectors.on(level.rows());
        const block_matrix a = block_matrix::of(level.a, given.blocks);
        const bool has_one_vector = a.pattern->is_scalar() && given.vectors.count == 1;
        const csr_arrays ties =
            has_one_vector ? ties_of(level, given.vectors.values) : ties_of(a, level.roots);
        const csr_arrays turned_ties = rules.is_hermitian ? ties : adjoint_arrays(ties);
        const csr_arrays graph = rules.is_hermitian ? ties : both_ways(ties, turned_ties);
        const chosen_entries strong = strong_entries(graph, rules.strength, judged_by::both_ends);
        const aggregates groups = aggregate(graph, strong.kept);
        if (!is_worth_a_level(groups.all.total() * given.vectors.count, level)) return {};

        const auto made = new_shared<smoothed_aggregation>();
        made->blocks_ = a.pattern;
        made->tentative_ = spread(groups, a.pattern->height, given.vectors, level.roots);
        given.vectors = orthonormalise(made->tentative_);
        // The best weight for a tight bound on the eigenvalues is 4/3. Gershgorin's is seldom
        // tight, and where they are complex a larger weight would magnify some.
        const double omega = rules.is_hermitian ? 1.6 : 1.5;
        const auto smoothed_along = [&](const csr_arrays& own_ties) {
            std::optional<chosen_entries> filter;
            if (has_one_vector)
                filter = rules.is_hermitian && rules.smoothing_strength == rules.strength
                             ? strong
                             : strong_entries(own_ties, rules.smoothing_strength,
                                              rules.is_hermitian ? judged_by::both_ends
                                                                 : judged_by::own_row);
            return prolongation(made->tentative_, given.vectors, filter ? &*filter : nullptr,
                                given.is_finest ? rules.steps.finest : rules.steps.coarse, omega);
        };
        if (rules.is_smoothed) made->right_ = smoothed_along(ties);
        if (rules.is_smoothed && !rules.is_hermitian) made->left_ = smoothed_along(turned_ties);

        transfers found = made->transfers_of(level, a);
        block_matrix coarse;
        if (!rules.is_smoothed || !would_fill_in(found, a)) coarse = made->galerkin(found, a);
        if (rules.is_smoothed && (!coarse.pattern || 2 * total_entries(coarse.pattern->nodes) >
                                                         3 * total_entries(a.pattern->nodes))) {
            made->leave_unsmoothed();
            found = made->transfers_of(level, a);
            coarse = made->galerkin(found, a);
        }
        given = {given.vectors.count, given.vectors, level.rows().map ? nullptr : coarse.pattern,
                 false};
        coarse_level next = made->as_level(found, coarse);
        next.made_by = made;
        return next;
    }

    [[nodiscard]] coarse_level coarsen(const level_matrix& level) const override {
        const block_matrix a = block_matrix::of(level.a, blocks_);
        const transfers found = transfers_of(level, a);
        return as_level(found, galerkin(found, a));
    }

private:
    struct transfers {
        block_matrix p;
        /// R^H, and R.
        block_matrix q;
        block_matrix r = q.with_whole_columns().adjoint();
    };

    void leave_unsmoothed() {
        right_.reset();
        left_.reset();
        inner_ = {};
        outer_ = {};
    }

    [[nodiscard]] transfers transfers_of(const level_matrix& level, const block_matrix& a) const {
        const block_matrix p = right_ ? (*right_)(level, a) : tentative_;
        if (!left_) return {p, p};
        const block_matrix turned = a.adjoint();
        return {p, (*left_)(level.with_adjoint(turned.by_entry()), turned)};
    }

    [[nodiscard]] block_matrix galerkin(const transfers& both, const block_matrix& a) const {
        return outer_(both.r, inner_(a, both.p));
    }

    [[nodiscard]] coarse_level as_level(const transfers& both, const block_matrix& coarse) const {
        // Steps at the aggregates' edges make plain corrections too stiff, and so too small
        // (Braess, "Towards algebraic multigrid for elliptic problems of second order", 1995).
        constexpr double over_correction = 1.5;
        return {both.p.by_entry(), both.r.by_entry(), coarse.by_entry(),
                right_ ? 1 : over_correction};
    }

    /// In a graph where everything is near everything, a smoothed R A P is nearly dense. A sample
    /// of its rows tells whether it would have more blocks than A. That is spared on a mesh, where
    /// no node has very many neighbours, and those lie in few aggregates. Waits.
    static bool would_fill_in(const transfers& both, const block_matrix& a) {
        const collective* const ranks = row_space(a.pattern->nodes).ranks();
        const std::size_t blocks = total_entries(a.pattern->nodes);
        const csr_pattern& p = both.p.pattern->nodes;
        const std::size_t aggregates = column_space(p).total();
        if (saturating_product(aggregates, aggregates) <= blocks) return false;
        constexpr std::size_t most_aggregates = 8;
        if (const std::size_t in_p = total_entries(p);
            in_p <= most_aggregates * row_space(p).total() && 5 * in_p <= 3 * blocks &&
            !a.pattern->has_long_rows())
            return false;
        return sum_over(ranks, sampled_blocks(both, a)) > static_cast<double>(blocks);
    }

    /// In the process's own rows of R A P, as far as its ghosts show them. Waits.
    static double sampled_blocks(const transfers& both, const block_matrix& a) {
        const block_matrix p = both.p.with_rows(column_space(a.pattern->nodes));
        const csr_arrays all_r = both.q.with_rows(row_space(a.pattern->nodes)).adjoint().by_node();
        const index_space rows = row_space(all_r.pattern);
        const std::size_t samples = std::min<std::size_t>(rows.own(), 32);
        if (samples == 0) return 0;
        const buffer list = buffer::scratch(a.values.owner(), all_r.pattern.index(), samples);
        map(list.owner(), candidates::program(a.values.type(), list.type()), "sample_evenly",
            samples, rows.below(), rows.own(), list);
        const csr_arrays r =
            take_rows(all_r, {.rows = samples, .cols = all_r.pattern.cols, .list = list});
        const row_reader r_a =
            row_reader::of_pattern(spgemm::product(r.reader(), a.by_node().reader()).pattern);
        const row_reader right = row_reader::of_pattern(p.pattern->nodes);
        const spgemm::symbolic_phase counted(r_a, right, a.values.type());
        return static_cast<double>(counted.result.nnz() * rows.own()) /
               static_cast<double>(samples);
    }

    block_pattern_ptr blocks_;
    block_matrix tentative_;
    /// None for plain aggregation.
    std::optional<prolongation> right_;
    /// Of R^H, unless that is P.
    std::optional<prolongation> left_;
    repeated_product inner_;
    repeated_product outer_;
};

/// Without near-null vectors, it takes the constants.
inline coarsening_factory by_aggregation(const csr_arrays& a, std::size_t block,
                                         const std::optional<candidates>& near_null,
                                         const aggregation_rules& rules) {
    smoothed_aggregation::nodes_of_level nodes{
        block, near_null ? *near_null : candidates::constants(a.pattern, a.values.type(), block)};
    return [=](const level_matrix& level) mutable {
        return smoothed_aggregation::choose(level, nodes, rules);
    };
}

} // namespace sparsecl::detail::multigrid
