// The levels of algebraic multigrid, for any coarsening, smoother and coarsest solver.
#pragma once

#include "../preconditioners/lanczos.hpp"
#include "../preconditioners/subdomains.hpp"
#include "../solvers/row_scales.hpp"
#include "coarsest.hpp"
#include "cycle.hpp"
#include "options.hpp"
#include "parts.hpp"
#include "rescaling.hpp"

namespace sparsecl::detail::multigrid {

/// The finest level's matrix. On several processes no node of it is cut, and if it is to be the
/// last level too, one has it all.
inline csr_arrays finest_of(const csr_arrays& a, const amg_options& options) {
    const index_space rows = row_space(a.pattern);
    if (!rows.map) return a;
    const map_ptr owners = rows.map->owners(
        rows.total() <= options.coarsest_rows ? rows.total() : 0, options.block_size);
    return overlapped(handed_over(a, owners, owners), 1, options.block_size);
}

/// The first build() chooses the levels. Later ones only compute their values.
class hierarchy final : public preconditioner {
public:
    /// Of the options, it reads the cycle, the precision, and when to gather and to stop
    /// coarsening.
    hierarchy(const sparse_storage& a, const amg_options& options, parts made_of,
              std::optional<rescaling> scaling)
        : preconditioner(a), given_(row_space(a.pattern).map), options_(options),
          parts_(std::move(made_of)), scaling_(std::move(scaling)) {}

    void load(const sparse_storage& a) override {
        const csr_arrays finest = finest_of(a.arrays(), options_);
        build(level_matrix(scaling_ ? scaling_->of(finest) : finest));
    }

    /// `finest` is scaled already. Waits.
    void build(const level_matrix& finest) {
        const std::vector<exact_level> exact = coarsen_from(finest);
        parts_.choose_coarsening = {}; // with the vectors that it holds
        const level_matrix& last = exact.back().matrix;
        std::optional<dense_inverse> inverse;
        if (!parts_.make_coarsest && last.rows().total() <= options_.coarsest_rows)
            inverse.emplace(last);
        precision_ = precision_for(exact, inverse);
        is_coarsest_definite_ = inverse ? inverse->is_definite : !parts_.make_coarsest;

        const profile_scope scope(last.a.pattern.owner(), "multigrid smoothers");
        for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
            level& here = levels_[depth];
            const exact_level& given = exact[depth];
            if (!here.down && (inverse || parts_.make_coarsest)) {
                here.solver = coarsest_solver(last, inverse, here.solver.get());
                break;
            }
            here.a =
                split_for_products(precision_.matrix(given.matrix.a), [&](const csr_arrays& own) {
                    return fastest_like(here.a.local, own);
                });
            here.smoothing = parts_.make_smoother({given.matrix, depth == 0, precision_, here.a},
                                                  here.smoothing.get());
            if (!here.down) break;
            // A sliced layout would take longer to make than it saves P and R in fifty cycles.
            here.p = split_for_products(precision_.transfer(given.down->p)).whole;
            here.r = split_for_products(precision_.transfer(given.down->r)).whole;
            here.weight = given.down->weight;
        }
        cycle_ = precision_.around(cycle_from(0), finest.a.values.type());
        const index_space rows = finest.rows();
        if (scaling_)
            cycle_ =
                product_of({new_shared<diagonal_operator>(rows.own_part(scaling_->right)), cycle_,
                            new_shared<diagonal_operator>(rows.own_part(scaling_->left))});
        if (given_ && !given_->has_owners_of(*rows.map))
            cycle_ = moved_to(rows.map->owners(), given_, cycle_);
    }

    [[nodiscard]] bool rounds() const override { return precision_.is_lowered(); }

    [[nodiscard]] amg_summary summary() const {
        amg_summary summary;
        summary.chosen = options_;
        summary.chosen.precision = rounds() ? amg_precision::single : amg_precision::full;
        summary.is_rescaled = scaling_.has_value();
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

    /// Waits.
    [[nodiscard]] bool has_definite_levels() const {
        return is_coarsest_definite_ &&
               std::all_of(levels_.begin() + 1, levels_.end(), [](const level& each) {
                   return !each.a.whole || looks_definite(each.a);
               });
    }

private:
    static bool looks_definite(const split_matrix& level) {
        const linear_operator& a = *level.whole;
        const buffer diagonal = level.local->diagonal();
        constexpr std::size_t steps = 12;
        constexpr double noise = 1e-3;
        const buffer inverses = derived_weights(diagonal, weight_function::inverse);
        const buffer negated = derived_weights(diagonal, weight_function::identity, -1);
        if (largest_magnitude(strided::whole(negated), a.shape().ranks) > 0) return false;
        const tridiagonal t = lanczos(a, diagonal_operator(inverses), inverses, steps);
        return t.largest_eigenvalue(-1) < noise * t.largest_eigenvalue();
    }

    /// What the cycle reads, in the working precision.
    struct level {
        amg_summary::level size;
        /// These two are null on a last level that is solved, and `solver` is null on any other.
        split_matrix a{};
        std::shared_ptr<const smoother> smoothing{};
        operator_ptr solver{};
        /// These three are null on the last.
        std::shared_ptr<const coarsening> down{};
        operator_ptr p{};
        operator_ptr r{};
        double weight = 1;
    };

    /// In the matrix's own precision.
    struct exact_level {
        level_matrix matrix;
        std::optional<coarse_level> down{};
    };

    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<hierarchy>(*this);
    }

    void solve(const dense_block& r, const dense_block& z) const override { cycle_->apply(r, z); }

    static amg_summary::level size_of(const level_matrix& matrix) {
        const index_space rows = matrix.rows();
        return {rows.total(), total_entries(matrix.a.pattern),
                static_cast<std::size_t>(
                    std::max(1.0, sum_over(rows.ranks(), rows.own() != 0 ? 1 : 0)))};
    }

    std::vector<exact_level> coarsen_from(const level_matrix& finest) {
        const profile_scope scope(finest.a.pattern.owner(), "multigrid coarsening");
        std::vector<exact_level> exact{{finest}};
        for (std::size_t depth = 0;; ++depth) {
            const level_matrix& matrix = exact.back().matrix;
            std::optional<coarse_level>& down = exact.back().down;
            if (depth == levels_.size()) {
                level& added = levels_.emplace_back(level{size_of(matrix)});
                if (added.size.rows > options_.coarsest_rows &&
                    levels_.size() < options_.max_levels)
                    down = parts_.choose_coarsening(matrix);
                if (down) added.down = down->made_by;
            } else if (levels_[depth].down) {
                down = levels_[depth].down->coarsen(matrix);
            }
            if (!down) return exact;
            down->gather_and_overlap(std::max(options_.gathered_rows, options_.coarsest_rows));
            exact.push_back({level_matrix(down->a, down->r, matrix)});
        }
    }

    /// Rounding each level disturbs the cycle by the unit roundoff times the root of the condition
    /// number (McCormick, Benzaken and Tamstorf, "Algebraic error analysis for mixed-precision
    /// multigrid solvers", 2021), and rounding the dense inverse by its full condition number.
    /// Waits.
    [[nodiscard]] working_precision
    precision_for(const std::vector<exact_level>& exact,
                  const std::optional<dense_inverse>& inverse) const {
        constexpr double most_cancellation = 1e7;
        constexpr double most_coarsest_condition = 1e5;
        constexpr double widest_diagonal = 0x1p48;
        // On a smaller matrix the launches are the cost, and the conversions add three.
        constexpr std::size_t least_entries = 1'000'000;

        const csr_arrays& a = exact.front().matrix.a;
        const bool is_open = options_.precision == amg_precision::automatic;
        if (!a.values.type().needs_fp64() || options_.precision == amg_precision::full ||
            (is_open && levels_.front().size.entries / levels_.front().size.ranks < least_entries))
            return {};
        level_range range;
        for (const exact_level& each : exact) range.include(each.matrix);
        const bool is_safe = range.largest <= widest_diagonal * range.smallest &&
                             range.cancellation <= most_cancellation &&
                             (!inverse || (inverse->cancellation <= most_cancellation &&
                                           inverse->condition <= most_coarsest_condition));
        return is_safe || !is_open ? working_precision(range) : working_precision();
    }

    [[nodiscard]] operator_ptr coarsest_solver(const level_matrix& last,
                                               const std::optional<dense_inverse>& inverse,
                                               const linear_operator* earlier) const {
        if (inverse)
            return new_shared<csr_storage>(csr_arrays{
                earlier != nullptr ? earlier->as_matrix()->csr() : full_pattern(last.a.pattern),
                precision_.inverse(inverse->values)});
        const csr_storage a(precision_.matrix(last.a));
        return earlier != nullptr ? earlier->refreshed(a) : made_for_whole(a, parts_.make_coarsest);
    }

    /// The cycle through the levels from `depth` down. In a W-cycle, a coarse level's runs twice.
    [[nodiscard]] operator_ptr cycle_from(std::size_t depth) const {
        const level& here = levels_[depth];
        if (here.solver) return here.solver;
        const operator_ptr correction =
            here.down ? product_of({here.p, cycle_from(depth + 1), here.r}) : nullptr;
        operator_ptr cycle =
            new_shared<two_grid_cycle>(here.a.whole, here.smoothing, correction, here.weight);
        if (depth == 0 || options_.cycle == amg_cycle::v) return cycle;
        return new_shared<stationary_iteration>(here.a.whole, cycle, 2U);
    }

    /// Of the rows that it is applied to.
    map_ptr given_;
    amg_options options_;
    parts parts_;
    std::optional<rescaling> scaling_;
    std::vector<level> levels_;
    working_precision precision_;
    operator_ptr cycle_;
    bool is_coarsest_definite_ = false;
};

} // namespace sparsecl::detail::multigrid
