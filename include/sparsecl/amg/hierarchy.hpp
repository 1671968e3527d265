// The levels of algebraic multigrid, and the cycle through them, without types.
#pragma once

#include "coarsest.hpp"
#include "smoother.hpp"
#include "transfer.hpp"

namespace sparsecl::detail::multigrid {

/// The first load() chooses the levels. Later ones only compute their values.
class hierarchy {
public:
    hierarchy(const csr_pattern& a, const amg_options& options, const dense_block* near_null,
              inversion invert)
        : options_(checked(options, a.rows)), invert_(invert) {
        if (near_null != nullptr) vectors_ = candidates::of(*near_null, a);
    }

    SPARSECL_NOINLINE void load(const sparse_storage& a) {
        const bool is_first = levels_.empty();
        if (is_first && vectors_.values.size() == 0)
            vectors_ = candidates::constants(a.pattern, a.values.type(), options_.block_size);
        level_matrix matrix(a.arrays());
        for (std::size_t depth = 0;; ++depth) {
            if (is_first) add_level(matrix);
            level& here = levels_[depth];
            if (!here.smoothing) {
                inverse_ = invert_(matrix, inverse_.get());
                break;
            }
            here.smoothing->load(matrix);
            if (!here.down) break;
            const csr_arrays p = here.down->prolongation(matrix);
            const csr_arrays r = transpose(p, transposed_pattern_of(p.pattern), true);
            here.p = std::make_shared<csr_storage>(p);
            here.r = std::make_shared<csr_storage>(r);
            matrix = {here.down->coarse_matrix(r, matrix.a, p), r, matrix};
        }
        vectors_ = {};
    }

    void apply(const strided& r, const strided& z) const {
        if (z.size != 0) cycle(0, apart_from(r, z), z);
    }

    [[nodiscard]] amg_summary summary() const {
        amg_summary summary;
        const amg_summary::level finest = levels_.front().size;
        for (const level& each : levels_) {
            summary.levels.push_back(each.size);
            if (&each == &levels_.front()) continue;
            const auto ratio = [](auto part, auto whole) {
                return static_cast<double>(part) / static_cast<double>(whole);
            };
            summary.operator_complexity += ratio(each.size.entries, finest.entries);
            summary.grid_complexity += ratio(each.size.rows, finest.rows);
        }
        return summary;
    }

private:
    struct level {
        amg_summary::level size;
        /// None on a last level that is solved exactly.
        std::optional<smoother> smoothing{};
        /// None on the last.
        std::shared_ptr<const transfer> down{};
        std::shared_ptr<const sparse_storage> p{};
        std::shared_ptr<const sparse_storage> r{};
    };

    void add_level(const level_matrix& matrix) {
        const csr_pattern& pattern = matrix.a.pattern;
        const std::size_t block = levels_.empty() ? options_.block_size : vectors_.count;
        level& added = levels_.emplace_back(level{{pattern.rows, pattern.nnz()}});
        if (pattern.rows <= options_.coarsest_rows) return;
        added.smoothing.emplace(pattern, options_);
        if (levels_.size() < options_.max_levels)
            added.down = transfer::choose(matrix, block, vectors_, options_);
    }

    /// x = an approximation of A^-1 b.
    void cycle(std::size_t depth, const strided& b, const strided& x) const {
        const auto number = [&](double value) { return scalar::of(x.type(), value); };
        const level& here = levels_[depth];
        if (!here.smoothing) return inverse_->multiply({number(1), b, number(0), x});

        const strided guess = scratch_like(b);
        here.smoothing->before(b, guess);
        if (here.down) {
            const strided coarse_b = restricted_residual(here, b, guess);
            const strided coarse_x = scratch_like(coarse_b);
            solve_coarse(depth + 1, coarse_b, coarse_x);
            // Steps at the aggregates' edges make plain corrections too stiff, and so too small.
            const double boost = here.down->is_smoothed() ? 1 : 1.5;
            here.p->multiply({number(boost), coarse_x, number(1), guess});
        }
        here.smoothing->after(b, guess, x);
    }

    static strided restricted_residual(const level& here, const strided& b, const strided& x) {
        const strided residual = scratch_like(b);
        strided coarse = strided::whole(buffer::scratch(b.owner(), b.type(), here.r->pattern.rows));
        here.smoothing->residual(b, x, residual);
        here.r->multiply({scalar::of(b.type(), 1), residual, scalar::of(b.type(), 0), coarse});
        return coarse;
    }

    void solve_coarse(std::size_t depth, const strided& b, const strided& x) const {
        cycle(depth, b, x);
        const std::optional<smoother>& smoothing = levels_[depth].smoothing;
        if (options_.cycle == amg_cycle::v || !smoothing) return;
        const strided residual = scratch_like(b);
        smoothing->residual(b, x, residual);
        cycle(depth, residual, b);
        axpby_range(scalar::of(x.type(), 1), b, scalar::of(x.type(), 1), x);
    }

    amg_options options_;
    inversion invert_;
    /// Those of the coarsest level so far, while the levels are being chosen.
    candidates vectors_;
    std::vector<level> levels_;
    std::shared_ptr<const sparse_storage> inverse_;
};

} // namespace sparsecl::detail::multigrid
