// The numeric factors: the multifrontal method on the device, a batch of fronts at a time, and the
// solves with its result. The factors' diagonal blocks are kept as inverses (Raghavan, "Efficient
// parallel sparse triangular solution using selective inversion", 1998), so no group waits for
// another.
#pragma once

#include "analysis.hpp"

#include <bit>

namespace sparsecl::detail {

/// Sizes of pivots in the scaled matrix.
struct pivot_limits {
    static pivot_limits replacing(const factor_kind& kind) {
        const double roundoff = kind.stored.unit_roundoff();
        return {kind.method == direct_method::cholesky ? 0 : 16 * roundoff, std::sqrt(roundoff),
                10 * std::sqrt(roundoff)};
    }

    /// Pivots that stand for null vectors become 1, so that no solve magnifies rounding errors
    /// along those. `least` is the smallest that an earlier factorisation had.
    static pivot_limits for_singular(const factor_kind& kind, double least) {
        const double doubtful = replacing(kind).doubtful;
        return {std::clamp(1e4 * std::abs(least), std::pow(kind.stored.unit_roundoff(), 0.75),
                           doubtful),
                1, doubtful};
    }

    /// The factors are then those of a submatrix, which has no small pivots.
    static pivot_limits leaving_out(double size) { return {size, 0, size}; }

    /// Up to this, a pivot is replaced by the next, which balances the change of A against the
    /// growth of the factors (Li and Demmel, "Making sparse Gaussian elimination scalable by static
    /// pivoting", 1998).
    double tiny;
    double stand_in;
    /// Up to this, a pivot may be nothing but the rounding errors of a singular matrix.
    double doubtful;
};

class numeric_factors {
public:
    /// Enqueues the factorisation of the scaled A.
    numeric_factors(std::shared_ptr<const direct_analysis> analysed, const csr_arrays& a,
                    const pivot_limits& given_limits)
        : plan(std::move(analysed)), scales(plan->pivots.scales_for(a)), limits(given_limits),
          inverse_pivots(buffer::recycled(owner(), plan->kind().stored, plan->rows)),
          pivot_sizes(buffer::recycled(owner(), tag_of<float>, plan->rows)),
          pivot_places(buffer::recycled(owner(), vertex_tag, 2 * std::size_t{plan->rows})),
          doubts(buffer::recycled(owner(), vertex_tag, 1)) {
        const profile_scope scope(owner(), "direct factorisation");
        doubts.set_to_zero();
        for (const front_range& range : plan->buffers) {
            panels_.push_back(
                buffer::recycled(owner(), plan->kind().stored, plan->buffer_sizes[range.buffer]));
            fill_range(strided::whole(panels_.back()), scalar::of(plan->kind().stored, 0));
            launch(owner(), plan->shapes.assembly(), "scatter_entries",
                   groups_for_entries(owner(), a.pattern.nnz()), a, scales, plan->pivot_of_row,
                   plan->pivot_of_column, plan->fronts, plan->front_of, plan->boundaries,
                   range.begin, range.end, panels_.back());
        }
        const buffer workspace = buffer::recycled(owner(), plan->kind().stored, plan->workspace);
        for (const batch_plan& batch : plan->launches->batches) factorise(batch, workspace);
    }

    std::shared_ptr<const direct_analysis> plan;
    binary_scales scales;
    pivot_limits limits;
    /// As eliminate_block of kernels/direct/pivot_block.cl leaves them.
    buffer inverse_pivots;
    buffer pivot_sizes;
    buffer pivot_places;
    buffer doubts;

    [[nodiscard]] const context& owner() const { return plan->owner(); }

    /// Of the rows and columns that A has in that form.
    [[nodiscard]] binary_scales scales_in(direct_form form) const {
        return form == direct_form::plain ? scales : scales.transposed();
    }

    /// Enqueues X = A^-1 B, or the same with another form of A. X may be B.
    void solve(direct_form form, const dense_block& b, const dense_block& x) const {
        const profile_scope scope(owner(), "direct solve");
        const std::size_t most = plan->shapes.most_right_sides();
        for (std::size_t first = 0; first < b.cols; first += most) {
            const std::size_t count = std::min(most, b.cols - first);
            sweep(form, b.part(0, first, b.rows, count), x.part(0, first, x.rows, count),
                  count == 1 ? 1 : most);
        }
    }

    void solve(direct_form form, const strided& b, const strided& x) const {
        solve(form, dense_block::of(b), dense_block::of(x));
    }

private:
    void factorise(const batch_plan& batch, const buffer& workspace) const {
        const direct_shapes& shapes = plan->shapes;
        const buffer& tasks = plan->launches->tasks;
        const buffer& panels = panels_[batch.buffer];
        const std::size_t sides = shapes.kind.sides();
        const auto extend_add = [&](slot_range slots, const buffer& target) {
            if (!batch.has_children) return;
            const program_key program = shapes.assembly().apart();
            launch(owner(), program, "extend_add",
                   program.groups_on(shapes.tuning, sides * slots.count * shapes.tuning.lanes),
                   slots.first, slots.count, plan->rows, plan->fronts, plan->front_of,
                   plan->source_offsets, plan->sources, plan->places, workspace, target);
        };
        const program_key products = shapes.products(false);
        const program_key deep_products = shapes.products(true);
        const auto product = [&](const program_key& program, const char* name, task_range range,
                                 const auto&... arguments) {
            launch(owner(), program, name, sides * range.count, tasks,
                   batch.first_task + range.first, range.count, plan->fronts, arguments...);
        };
        const program_key pivot_block = shapes.pivot_block();
        const auto real = [&](double value) {
            return scalar::of(shapes.kind.stored.real_part(), value);
        };

        extend_add(batch.pivots, panels);
        for (const block_step& step : batch.steps) {
            launch(owner(), pivot_block, "eliminate_block", step.eliminate.count, tasks,
                   batch.first_task + step.eliminate.first, plan->fronts, step.done,
                   real(limits.tiny), real(limits.stand_in), real(limits.doubtful), panels,
                   inverse_pivots, pivot_sizes, pivot_places, doubts);
            product(products, "transform_columns", step.transform, step.done, panels);
            product(deep_products, "update_panel", step.update,
                    step.done + static_cast<vertex>(shapes.block), step.width, inverse_pivots,
                    panels);
        }
        product(products, "form_contribution", batch.contributions, inverse_pivots, panels,
                workspace);
        extend_add(batch.boundaries, workspace);
    }

    void sweep(direct_form form, const dense_block& b, const dense_block& x,
               std::size_t right_sides) const {
        const device_tuning& tuning = plan->shapes.tuning;
        const program_key program = plan->shapes.sweeps(right_sides);
        const std::size_t sub_groups = program.group_size_on(tuning) / tuning.lanes;
        const type_tag value = plan->kind().value;
        const buffer work = buffer::scratch(owner(), value, plan->front_of.size() * right_sides);
        const buffer z = buffer::scratch(owner(), value, plan->rows * right_sides);

        const cl_uint side = form == direct_form::plain ? 0 : 1;
        const auto move = [&](const char* name, const dense_block& user, bool by_rows) {
            map(owner(), program, name, plan->rows, user.storage, user.offset, user.steps(),
                static_cast<cl_uint>(user.cols), static_cast<cl_uint>(form == direct_form::adjoint),
                by_rows ? plan->pivot_of_row : plan->pivot_of_column,
                by_rows ? scales.rows : scales.columns, work);
        };
        // A task is shared until the device is full, or each share is `shortest` long.
        const auto multiply = [&](const char* name, const level_plan& level, task_range range,
                                  std::size_t shortest, cl_uint on_side, const auto&... arguments) {
            const std::size_t room = 2 * tuning.resident_items() / tuning.lanes / (range.count + 1);
            const auto split = static_cast<cl_uint>(std::bit_floor(
                std::clamp<std::size_t>(std::min(room, range.longest / shortest), 1, sub_groups)));
            launch(owner(), program, name, divide_up(std::size_t{split} * range.count, sub_groups),
                   plan->launches->tasks, level.first_task + range.first, range.count, split,
                   plan->fronts, panels_[level.buffer], on_side, arguments...);
        };
        const auto by_columns = [&](const level_plan& level, task_range range,
                                    cl_uint is_backward) {
            multiply("multiply_columns", level, range, 4 * tuning.lanes, 1 - side, is_backward,
                     plan->boundaries, inverse_pivots, work, z);
        };
        const auto by_rows = [&](const level_plan& level, task_range range, cl_uint is_backward) {
            multiply("multiply_rows", level, range, 8, side, is_backward, plan->rows,
                     plan->source_offsets, plan->sources, z, work);
        };

        const std::vector<level_plan>& levels = plan->launches->levels;
        move("load_right_sides", b, side == 0);
        for (const level_plan& level : levels) {
            if (level.has_children)
                map(owner(), program, "gather_pivots", level.pivots.count, level.pivots.first,
                    plan->rows, plan->source_offsets, plan->sources, work);
            by_columns(level, level.columns, 0);
            by_rows(level, level.boundary_rows, 0);
        }
        std::for_each(levels.rbegin(), levels.rend(), [&](const level_plan& level) {
            if (level.longest_boundary != 0)
                by_columns(level,
                           {level.columns.first, level.columns.count, level.longest_boundary}, 1);
            by_rows(level, level.pivot_rows, 1);
        });
        move("store_solutions", x, side == 1);
    }

    std::vector<buffer> panels_;
};

} // namespace sparsecl::detail
