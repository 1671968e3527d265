// The levels of algebraic multigrid, for any coarsening, smoother and coarsest solver.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../optimize/choice.hpp"
#include "../preconditioners/preconditioner.hpp"
#include "cycle.hpp"
#include "options.hpp"
#include "parts.hpp"

namespace sparsecl::detail::multigrid {

/// The first load() chooses the levels. Later ones only compute their values.
class hierarchy final : public preconditioner {
public:
    /// Of the options, it reads the cycle and when to stop coarsening.
    hierarchy(const sparse_storage& a, const amg_options& options, parts made_of)
        : preconditioner(a), options_(options), parts_(std::move(made_of)) {}

    void load(const sparse_storage& a) override {
        level_matrix matrix(a.arrays());
        for (std::size_t depth = 0;; ++depth) {
            if (depth == levels_.size()) add_level(matrix);
            level& here = levels_[depth];
            if (is_solved(here)) {
                here.solver = parts_.make_coarsest(matrix, here.solver.get());
                break;
            }
            here.a = here.a ? here.a->with_values(matrix.a) : fastest_by_model(matrix.a);
            here.smoothing = parts_.make_smoother(matrix, here.a, here.smoothing.get());
            if (!here.down) break;
            const coarse_level coarse = here.down->coarsen(matrix);
            here.p = new_shared<csr_storage>(coarse.p);
            here.r = new_shared<csr_storage>(coarse.r);
            here.weight = coarse.weight;
            matrix = {coarse.a, coarse.r, matrix};
        }
        parts_.choose_coarsening = {}; // with the vectors that it holds
        cycle_ = cycle_from(0);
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
        /// These two are null on a last level that is solved, and `solver` is null on any other.
        level_layout a{};
        std::shared_ptr<const smoother> smoothing{};
        operator_ptr solver{};
        /// These three are null on the last.
        std::shared_ptr<const coarsening> down{};
        operator_ptr p{};
        operator_ptr r{};
        double weight = 1;
    };

    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<hierarchy>(*this);
    }

    void solve(const strided& r, const strided& z) const override {
        if (z.size != 0) cycle_->apply(apart_from(r, z), z);
    }

    [[nodiscard]] bool is_solved(const level& here) const {
        return here.size.rows <= options_.coarsest_rows ||
               (!here.down && parts_.coarsest_takes_any_size);
    }

    void add_level(const level_matrix& matrix) {
        level& added = levels_.emplace_back(level{{matrix.a.pattern.rows, matrix.a.pattern.nnz()}});
        if (added.size.rows > options_.coarsest_rows && levels_.size() < options_.max_levels)
            added.down = parts_.choose_coarsening(matrix);
    }

    /// The cycle through the levels from `depth` down. In a W-cycle, a coarse level's runs twice.
    [[nodiscard]] operator_ptr cycle_from(std::size_t depth) const {
        const level& here = levels_[depth];
        if (is_solved(here)) return here.solver;
        const operator_ptr correction =
            here.down ? new_shared<coarse_correction>(here.p, cycle_from(depth + 1), here.r)
                      : nullptr;
        operator_ptr cycle =
            new_shared<two_grid_cycle>(here.a, here.smoothing, correction, here.weight);
        if (depth == 0 || options_.cycle == amg_cycle::v) return cycle;
        return new_shared<stationary_iteration>(here.a, cycle, 2);
    }

    amg_options options_;
    parts parts_;
    std::vector<level> levels_;
    operator_ptr cycle_;
};

} // namespace sparsecl::detail::multigrid
