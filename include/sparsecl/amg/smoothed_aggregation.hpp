// Coarsening by aggregation, plain or smoothed (Vanek, Mandel and Brezina, "Algebraic multigrid by
// smoothed aggregation for second and fourth order elliptic problems", 1996). Unless A is
// Hermitian, R^H is smoothed with A^H, so that it leans downwind as P leans upwind (Sala and
// Tuminaro, "A new Petrov-Galerkin smoothed aggregation preconditioner for nonsymmetric linear
// systems", 2008).
#pragma once

#include "parts.hpp"
#include "prolongation.hpp"

namespace sparsecl::detail::multigrid {

/// Of the prolongation, after its smoothing. On a coarse level they cost little.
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
        block_pattern_ptr blocks;
        candidates vectors;
        bool is_finest = true;
    };

    /// Replaces `given` by the coarse level's. Waits.
    static std::optional<coarse_level> choose(const level_matrix& level, nodes_of_level& given,
                                              const aggregation_rules& rules) {
        const block_matrix a = block_matrix::of(level.a, given.blocks);
        const bool has_one_vector = a.pattern->is_scalar() && given.vectors.count == 1;
        const csr_arrays ties =
            has_one_vector ? ties_of(level, given.vectors.values) : ties_of(a, level.roots);
        const csr_arrays turned_ties = rules.is_hermitian ? ties : adjoint_arrays(ties);
        const csr_arrays graph = rules.is_hermitian ? ties : both_ways(ties, turned_ties);
        const chosen_entries strong = strong_entries(graph, rules.strength, judged_by::both_ends);
        const aggregates groups = aggregate(graph, strong.kept);
        if (!is_worth_a_level(groups.count * given.vectors.count, level)) return {};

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
            return prolongation(made->tentative_, given.vectors.values, filter ? &*filter : nullptr,
                                given.is_finest ? rules.steps.finest : rules.steps.coarse, omega);
        };
        if (rules.is_smoothed) made->right_ = smoothed_along(ties);
        if (rules.is_smoothed && !rules.is_hermitian) made->left_ = smoothed_along(turned_ties);

        transfers found = made->transfers_of(level, a);
        block_matrix coarse;
        if (!rules.is_smoothed || !would_fill_in(found, a)) coarse = made->galerkin(found, a);
        if (rules.is_smoothed &&
            (!coarse.pattern || 2 * coarse.pattern->nodes.nnz() > 3 * a.pattern->nodes.nnz())) {
            made->leave_unsmoothed();
            found = made->transfers_of(level, a);
            coarse = made->galerkin(found, a);
        }
        given.blocks = coarse.pattern;
        given.is_finest = false;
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
        block_matrix r;
    };

    void leave_unsmoothed() {
        right_.reset();
        left_.reset();
        inner_ = {};
        outer_ = {};
    }

    [[nodiscard]] transfers transfers_of(const level_matrix& level, const block_matrix& a) const {
        const block_matrix p = right_ ? (*right_)(level, a) : tentative_;
        if (!left_) return {p, p.adjoint()};
        const block_matrix turned = a.adjoint();
        return {p, (*left_)(level.with_adjoint(turned.by_entry()), turned).adjoint()};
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
        const csr_pattern& p = both.p.pattern->nodes;
        const std::size_t blocks = a.pattern->nodes.nnz();
        if (saturating_product(p.cols, p.cols) <= blocks) return false;
        constexpr std::size_t most_aggregates = 8;

        if (p.nnz() <= most_aggregates * p.rows && 5 * p.nnz() <= 3 * blocks &&
            !a.pattern->has_long_rows())
            return false;
        const std::size_t samples = std::min<std::size_t>(p.cols, 32);
        const buffer list = buffer::scratch(p.owner(), p.index(), samples);
        map(p.owner(), candidates::program(a.values.type(), p.index()), "sample_evenly", samples,
            p.cols, list);
        const csr_arrays r =
            take_rows(both.r.by_node(), {.rows = samples, .cols = p.rows, .list = list});
        const row_reader r_a =
            row_reader::of_pattern(spgemm::product(r.reader(), a.by_node().reader()).pattern);
        const row_reader right = row_reader::of_pattern(p);
        const spgemm::symbolic_phase counted(r_a, right, a.values.type());
        return counted.result.nnz() * p.cols > blocks * samples;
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

/// `near_null` may be null, for the constants. Waits.
inline coarsening_factory by_aggregation(const csr_arrays& a, std::size_t block,
                                         const dense_block* near_null,
                                         const aggregation_rules& rules) {
    smoothed_aggregation::nodes_of_level nodes{
        nullptr, near_null != nullptr ? candidates::of(*near_null, a.pattern)
                                      : candidates::constants(a.pattern, a.values.type(), block)};
    return [=](const level_matrix& level) mutable {
        if (!nodes.blocks) nodes.blocks = block_pattern::covering(level.a.pattern, block);
        return smoothed_aggregation::choose(level, nodes, rules);
    };
}

} // namespace sparsecl::detail::multigrid
