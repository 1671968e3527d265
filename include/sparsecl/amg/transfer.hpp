// What leads from a level to the next coarser one. It is chosen once, and serves for any values.
#pragma once

#include "options.hpp"
#include "strength.hpp"

namespace sparsecl::detail::multigrid {

class transfer {
public:
    /// Null if the level would not shrink. Replaces `vectors` by the coarse level's. Waits.
    static std::shared_ptr<const transfer> choose(const level_matrix& level, std::size_t block,
                                                  candidates& vectors, const amg_options& options) {
        const bool is_scalar = block == 1 && vectors.count == 1;
        const node_graphs graphs(level, block, is_scalar ? vectors.values : buffer(),
                                 options.strength);
        const aggregates groups = aggregate(graphs.ties, graphs.strong);
        const std::size_t coarse_rows = groups.count * vectors.count;
        if (coarse_rows == 0 || 10 * coarse_rows > 9 * level.a.pattern.rows) return nullptr;

        const auto made = std::make_shared<transfer>();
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

    /// P for the level's present values.
    [[nodiscard]] csr_arrays prolongation(const level_matrix& level) const {
        if (!smoothing_) return tentative_;
        const buffer values = spgemm::values_for(smoothing_pattern_, tentative_.reader());
        for_each_row(level.a, kernels::amg_prolongation, "fill_smoothing", level.diagonal,
                     level.roots, places_, tentative_, coarse_vector_, values);
        return smoothing_->multiply(row_reader::of_csr(smoothing_pattern_, values),
                                    tentative_.reader());
    }

    [[nodiscard]] csr_arrays coarse_matrix(const csr_arrays& r, const csr_arrays& a,
                                           const csr_arrays& p) const {
        return galerkin_->multiply(r.reader(), a.reader(), p.reader());
    }

    [[nodiscard]] bool is_smoothed() const { return smoothing_ != nullptr; }

private:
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

} // namespace sparsecl::detail::multigrid
