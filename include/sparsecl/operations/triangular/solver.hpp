// A triangle laid out for solving, with its values, and without types.
#pragma once

#include "../../dense/dense_block.hpp"
#include "../../formats/format.hpp"
#include "schedule.hpp"

namespace sparsecl::detail::trsv {

/// All that depends on the pattern alone.
struct layout {
    /// `numbers`, unless empty, has the element of b and x that each row stands for. Waits.
    explicit layout(const ordered_nodes& order, buffer row_numbers = {})
        : pattern(order.pattern), is_upper(order.shape.is_upper), depth(order.depth),
          numbers(std::move(row_numbers)), nodes(order.nodes), turns(order, 0) {
        const context& ctx = pattern.owner();
        const type_tag index = pattern.index();
        const recipe program = analysis_kernels(index);
        slices = buffer::recycled(ctx, index, 4 * turns.tasks());
        const buffer sizes = buffer::scratch(ctx, index, turns.tasks() + 1);
        map(ctx, program, "measure_slices", turns.tasks(), turns.starts, order.keys, nodes, slices,
            sizes);
        const std::size_t slots = scan_to_total(sizes);
        require_index_holds(index, slots, "entries of the triangle, with their padding,");
        sources = buffer::recycled(ctx, index, slots);
        targets = buffer::recycled(ctx, index, order.keys.size());
        map(ctx, program, "fill_slices", lanes(), slices, sizes, nodes, pattern.columns,
            order.places, numbers, sources, targets);
    }

    [[nodiscard]] std::size_t lanes() const {
        return turns.tasks() * profile_of(pattern.owner()).lanes;
    }

    csr_pattern pattern;
    bool is_upper;
    std::size_t depth;
    buffer numbers;
    buffer nodes;
    schedule turns;
    buffer slices;
    buffer sources;
    buffer targets;
};

/// What becomes of the diagonal.
struct pivot_rule {
    /// The subject of a message. Without one, the diagonal is taken as ones.
    const char* who = nullptr;
    /// What follows the row's number there.
    const char* advice = usual_pivot_advice;
    /// The pivots are the diagonal's entries over this.
    double weight = 1;
    bool needs_positive = false;

    /// `numbers`, unless empty, has the user's number for each row.
    [[noreturn]] void fail(std::size_t row, const buffer& numbers) const {
        fail_pivot(who,
                   numbers.size() != 0 ? static_cast<std::size_t>(index_at(numbers, row)) : row,
                   advice);
    }
};

/// Copies are cheap, and independent.
class solver {
public:
    solver() = default;
    /// It has no values yet. Waits.
    solver(const ordered_nodes& order, const buffer& numbers)
        : layout_(std::make_shared<layout>(order, numbers)) {}

    [[nodiscard]] const layout& laid_out() const {
        if (!layout_) fail_moved_from();
        return *layout_;
    }

    /// `a` has the layout's pattern. Waits, unless the diagonal is ones.
    void load(const row_reader& a, const pivot_rule& pivots) {
        const recipe program =
            a.program(kernels::reciprocal).add(kernels::trsv_nodes).add(kernels::trsv_load);
        buffer values = buffer::recycled(a.owner(), a.values.type(), layout_->sources.size());
        map(a.owner(), program, "load_slices", layout_->lanes(), a, layout_->slices, layout_->nodes,
            values);
        if (pivots.who != nullptr) inverses_ = inverse_pivots(program, a, pivots);
        values_ = std::move(values);
    }

    /// With `sweeps`, the layout has no levels.
    void solve(const strided& b, const strided& x, std::size_t sweeps = 0) const {
        require_system_shape(laid_out().pattern, b, x);
        solve_copies(elementwise_input(b, x), x, {}, 1, sweeps);
    }

    void solve(const dense_block& given, const dense_block& x) const {
        require_same_context(values_.owner(), given.storage.owner());
        require_same_context(values_.owner(), x.storage.owner());
        const std::size_t n = layout_->pattern.rows;
        if (given.rows != n || x.rows != n || given.cols != x.cols)
            fail<dimension_error>(
                {"a system of ", n,
                 " equations needs B and X of one shape with that many rows, not ", given.rows,
                 " x ", given.cols, " and ", x.rows, " x ", x.cols});
        if (x.elements() == 0) return;
        const bool in_place = given.column(0).is_same_as(x.column(0)) && given.steps() == x.steps();
        const dense_block b = in_place ? given : apart_from(given, x.extent());
        // Side by side, columns share the wait for each level. Their scratch memory has a bound.
        const std::size_t at_once = std::clamp<std::size_t>((std::size_t{1} << 24U) / n, 1, 128);
        for (std::size_t first = 0; first < x.cols; first += at_once)
            solve_copies(b.column(first), x.column(first), {b.steps()[1], x.steps()[1]},
                         std::min(at_once, x.cols - first), 0);
    }

private:
    [[nodiscard]] buffer inverse_pivots(const recipe& program, const row_reader& a,
                                        const pivot_rule& pivots) const {
        const context& ctx = a.owner();
        buffer inverses = buffer::recycled(ctx, a.values.type(), layout_->targets.size());
        const buffer failure = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
        failure.set_to_padding();
        map(ctx, program, "invert_pivots", inverses.size(), a, layout_->nodes,
            static_cast<cl_uint>(layout_->is_upper),
            scalar::of(a.values.type().real_part(), pivots.weight),
            static_cast<cl_uint>(pivots.needs_positive), inverses, failure);
        if (const std::int64_t row = index_at(failure, 0); row >= 0)
            pivots.fail(static_cast<std::size_t>(row), layout_->numbers);
        return inverses;
    }

    void solve_copies(const strided& b, const strided& x, size_pair steps, std::size_t copies,
                      std::size_t sweeps) const {
        const layout& own = *layout_;
        if (own.pattern.rows == 0) return;
        const std::size_t pitch = round_up(own.targets.size(), 32) + schedule::ticket_words;
        const auto fresh = [&] { return buffer::scratch(x.owner(), x.type(), copies * pitch); };
        const auto pass = [&](const buffer& known, const buffer& results, const strided& to) {
            own.turns.run(recipe{{}, x.type(), own.pattern.index()}
                              .define("STEPS", lane_steps)
                              .define("AWAITED", lane_steps)
                              .define("TICKET_WORDS", schedule::ticket_words),
                          {kernels::trsv_posts, kernels::trsv_ring, kernels::trsv_solve},
                          "solve_slices", copies, own.slices, own.sources, values_, own.targets,
                          inverses_, b, to, steps, pitch, known, results);
        };
        buffer results = fresh();
        if (own.turns.waits()) results.set_to_padding();
        if (sweeps == 0) return pass(own.turns.waits() ? buffer() : results, results, x);
        pass({}, results, {});
        for (buffer known = fresh(); sweeps != 0; --sweeps) {
            std::swap(known, results);
            pass(known, results, sweeps == 1 ? x : strided{});
        }
    }

    std::shared_ptr<const layout> layout_;
    buffer values_;
    /// Empty for a diagonal of ones.
    buffer inverses_;
};

} // namespace sparsecl::detail::trsv
