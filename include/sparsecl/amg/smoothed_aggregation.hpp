// Coarsening by aggregation, plain or smoothed (Vanek, Mandel and Brezina, "Algebraic multigrid by
// smoothed aggregation for second and fourth order elliptic problems", 1996).
#pragma once

#include "options.hpp"
#include "parts.hpp"
#include "strength.hpp"

#include SPARSECL_KERNELS(amg/prolongation.cl)

namespace sparsecl::detail::multigrid {

class smoothed_aggregation final : public coarsening {
public:
    /// Null if the level would not shrink. Replaces `vectors` by the coarse level's. Waits.
    static std::shared_ptr<const smoothed_aggregation> choose(const level_matrix& level,
                                                              std::size_t block,
                                                              candidates& vectors,
                                                              const amg_options& options) {
        const bool is_scalar = block == 1 && vectors.count == 1;
        const node_graphs graphs(level, block, is_scalar ? vectors.values : buffer(),
                                 options.strength);
        const aggregates groups = aggregate(graphs.ties, graphs.strong);
        const std::size_t coarse_rows = groups.count * vectors.count;
        // A level that keeps over nine tenths of the rows would cost a cycle more than it gains.
        if (coarse_rows == 0 || 10 * coarse_rows > 9 * level.a.pattern.rows) return nullptr;

        const auto made = new_shared<smoothed_aggregation>();
        made->tentative_ = spread(groups, block, vectors, level.roots);
        vectors = orthonormalise(made->tentative_, vectors.count);
        if (options.aggregation == amg_aggregation::smoothed) {
            // Weak couplings can be moved to the diagonal without harm to one vector only.
            if (is_scalar)
                made->keep_only(graphs, vectors);
            else
                made->smoothing_pattern_ = level.a.pattern;
            made->plan_smoothing(level);
            if (made->would_fill_in(level)) made->smoothing_.reset();
        }
        made->plan_galerkin(level);
        return made;
    }

    [[nodiscard]] coarse_level coarsen(const level_matrix& level) const override {
        // Steps at the aggregates' edges make plain corrections too stiff, and so too small
        // (Braess, "Towards algebraic multigrid for elliptic problems of second order", 1995).
        constexpr double over_correction = 1.5;
        const csr_arrays p = prolongation(level);
        const csr_arrays r = transpose(p, transposed_pattern_of(p.pattern), true);
        return {p, r, galerkin_->multiply(r.reader(), level.a.reader(), p.reader()),
                smoothing_ ? 1 : over_correction};
    }

private:
    /// P for the level's present values.
    [[nodiscard]] csr_arrays prolongation(const level_matrix& level) const {
        if (!smoothing_) return tentative_;
        const buffer values = spgemm::values_for(smoothing_pattern_, tentative_.reader());
        for_each_row(level.a, kernels::amg_prolongation, "fill_smoothing", level.diagonal,
                     level.roots, places_, tentative_, coarse_vector_, values);
        return smoothing_->multiply(row_reader::of_csr(smoothing_pattern_, values),
                                    tentative_.reader());
    }

    void keep_only(const node_graphs& graphs, const candidates& coarse) {
        smoothing_pattern_ = graphs.strong.pattern;
        places_ = graphs.places;
        coarse_vector_ = coarse.values;
    }

    /// Plans look at the values' type alone, so any values that are numerous enough will do.
    void plan_smoothing(const level_matrix& level) {
        smoothing_ = std::make_unique<spgemm::plan>(
            row_reader::of_csr(smoothing_pattern_, level.a.values), tentative_.reader());
    }

    /// In a graph where everything is near everything, a smoothed R A P is nearly dense. A sample
    /// of its rows tells whether it would outgrow A. Waits.
    [[nodiscard]] bool would_fill_in(const level_matrix& level) const {
        const csr_pattern& p = smoothing_->pattern();
        const std::size_t entries = level.a.pattern.nnz();
        if (saturating_product(p.cols, p.cols) <= entries) return false;
        const std::size_t samples = std::min<std::size_t>(p.cols, 32);
        const buffer list = buffer::scratch(p.owner(), p.index(), samples);
        map(p.owner(), candidates::program(level.a.values.type(), p.index()), "sample_evenly",
            samples, p.cols, list);
        const buffer any = spgemm::values_for(p, tentative_.reader());
        const csr_arrays r = take_rows({transposed_pattern_of(p).pattern, any},
                                       {.rows = samples, .cols = p.rows, .list = list});
        const csr_pattern r_a = spgemm::product(r.reader(), level.a.reader()).pattern;
        const spgemm::symbolic_phase counted(r_a, p, any.type());
        return counted.result.nnz() * p.cols > entries * samples;
    }

    void plan_galerkin(const level_matrix& level) {
        const csr_pattern& p = smoothing_ ? smoothing_->pattern() : tentative_.pattern;
        const buffer any = spgemm::values_for(p, tentative_.reader());
        galerkin_ = std::make_unique<spgemm::galerkin_plan>(
            row_reader::of_csr(transposed_pattern_of(p).pattern, any), level.a.reader(),
            row_reader::of_csr(p, any));
    }

    csr_arrays tentative_;
    csr_pattern smoothing_pattern_;
    /// These two are empty unless weak couplings are left out of the smoothing.
    buffer places_;
    buffer coarse_vector_;
    std::unique_ptr<const spgemm::plan> smoothing_;
    std::unique_ptr<const spgemm::galerkin_plan> galerkin_;
};

/// `near_null` may be null, for the constants. Waits.
inline coarsening_factory by_aggregation(const sparse_storage& a, const amg_options& options,
                                         const dense_block* near_null) {
    candidates vectors = near_null != nullptr ? candidates::of(*near_null, a.pattern)
                                              : candidates::constants(a.pattern, a.values.type(),
                                                                      options.block_size);
    // A coarse node has an unknown for each near-null vector.
    return [options, vectors = std::move(vectors),
            block = options.block_size](const level_matrix& level) mutable {
        return smoothed_aggregation::choose(level, std::exchange(block, vectors.count), vectors,
                                            options);
    };
}

} // namespace sparsecl::detail::multigrid
