// The bodies of solver.hpp.
#pragma once

#include "solver.hpp"

#include "../../primitives/lists.hpp"
#include "../../primitives/scan.hpp"

#include SPARSECL_NESTED_KERNELS(operations/triangular/batches.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/load.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/solve.cl)

namespace sparsecl::detail::trsv {

SPARSECL_BODY layout::layout(const ordered_nodes& order, buffer row_numbers)
    : pattern(order.pattern), is_upper(order.shape.is_upper), depth(order.depth),
      numbers(std::move(row_numbers)), nodes(order.nodes), tasks(order, {}) {
    const context& ctx = pattern.owner();
    const type_tag index = pattern.index();
    const program_key program = analysis_kernels(index);
    slices = buffer::recycled(ctx, index, 4 * tasks.size());
    const buffer sizes = buffer::scratch(ctx, index, tasks.size() + 1);
    map(ctx, program, "measure_slices", tasks.size(), tasks.starts, order.keys, nodes, slices,
        sizes);
    const std::size_t slots = scan_to_total(sizes);
    require_index_holds(index, slots, "entries of the triangle, with their padding,");
    sources = buffer::recycled(ctx, index, slots);
    targets = buffer::recycled(ctx, index, order.keys.size());
    map(ctx, program, "fill_slices", lanes(), slices, sizes, nodes, pattern.columns, order.places,
        numbers, sources, targets);
}

SPARSECL_BODY std::size_t layout::lanes() const {
    return tasks.size() * tuning_of(pattern.owner()).lanes;
}

SPARSECL_BODY void pivot_rule::fail(std::size_t row, const buffer& numbers) const {
    fail_pivot(who, numbers.size() != 0 ? static_cast<std::size_t>(index_at(numbers, row)) : row,
               advice);
}

SPARSECL_BODY solver::solver(const ordered_nodes& order, const buffer& numbers)
    : layout_(new_shared<layout>(order, numbers)) {}

SPARSECL_BODY const layout& solver::laid_out() const {
    if (!layout_) fail_moved_from();
    return *layout_;
}

SPARSECL_BODY void solver::load(const row_reader& a, const pivot_rule& pivots) {
    const program_key program = a.program(kernels::trsv_load);
    buffer values = buffer::recycled(a.owner(), a.values.type(), layout_->sources.size());
    map(a.owner(), program, "load_slices", layout_->lanes(), a, layout_->slices, layout_->nodes,
        values);
    if (pivots.who != nullptr) inverses_ = inverse_pivots(program, a, pivots);
    values_ = std::move(values);
}

SPARSECL_BODY void solver::solve(const strided& b, const strided& x, std::size_t sweeps) const {
    require_system_shape(laid_out().pattern.owner(), laid_out().pattern.rows, b, x);
    solve_columns(elementwise_input(b, x), x, {}, 1, sweeps);
}

SPARSECL_BODY void solver::solve(const dense_block& given, const dense_block& x) const {
    require_same_context(values_.owner(), given.storage.owner());
    require_same_context(values_.owner(), x.storage.owner());
    const std::size_t n = layout_->pattern.rows;
    if (given.rows != n || x.rows != n || given.cols != x.cols)
        fail<dimension_error>({"a system of ", n,
                               " equations needs B and X of one shape with that many rows, not ",
                               given.rows, " x ", given.cols, " and ", x.rows, " x ", x.cols});
    if (x.elements() == 0) return;
    const bool in_place = given.column(0).is_same_as(x.column(0)) && given.steps() == x.steps();
    const dense_block b = in_place ? given : apart_from(given, x.extent());
    // Side by side, columns share the wait for each level. Their scratch memory has a bound.
    const std::size_t at_once = std::clamp<std::size_t>((std::size_t{1} << 24U) / n, 1, 128);
    for (std::size_t first = 0; first < x.cols; first += at_once)
        solve_columns(b.column(first), x.column(first), {b.steps()[1], x.steps()[1]},
                      std::min(at_once, x.cols - first), 0);
}

SPARSECL_BODY buffer solver::inverse_pivots(const program_key& program, const row_reader& a,
                                            const pivot_rule& pivots) const {
    const context& ctx = a.owner();
    buffer inverses = buffer::recycled(ctx, a.values.type(), layout_->targets.size());
    const buffer failure = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
    failure.set_all_bits();
    map(ctx, program, "invert_pivots", inverses.size(), a, layout_->nodes,
        static_cast<cl_uint>(layout_->is_upper),
        scalar::of(a.values.type().real_part(), pivots.weight),
        static_cast<cl_uint>(pivots.needs_positive), inverses, failure);
    if (const std::int64_t row = index_at(failure, 0); row >= 0)
        pivots.fail(static_cast<std::size_t>(row), layout_->numbers);
    return inverses;
}

SPARSECL_BODY void solver::solve_columns(const strided& b, const strided& x, size_pair steps,
                                         std::size_t right_sides, std::size_t sweeps) const {
    const layout& own = *layout_;
    if (own.pattern.rows == 0) return;
    const std::size_t pitch = round_up(own.targets.size(), 32) + schedule::counter_elements;
    const auto fresh = [&] { return buffer::scratch(x.owner(), x.type(), right_sides * pitch); };
    const bool in_batches = own.tasks.is_in_batches();
    program_key program{
        {in_batches ? kernels::trsv_batches : kernels::trsv_solve}, x.type(), own.pattern.index()};
    program.define("STEPS", entries_per_round);
    if (!in_batches)
        program.define("AWAITED", entries_per_round)
            .define("COUNTER_ELEMENTS", schedule::counter_elements);
    const auto pass = [&](const buffer& known, const buffer& results, const strided& to) {
        own.tasks.run(program, in_batches ? "solve_batches" : "solve_slices", right_sides,
                      own.slices, own.sources, values_, own.targets, inverses_, b, to, steps, pitch,
                      known, results);
    };
    buffer results = fresh();
    if (own.tasks.is_sync_free()) results.set_all_bits(); // all ones: the sentinel
    if (sweeps == 0) return pass(own.tasks.is_sync_free() ? buffer() : results, results, x);
    pass({}, results, {});
    for (buffer known = fresh(); sweeps != 0; --sweeps) {
        std::swap(known, results);
        pass(known, results, sweeps == 1 ? x : strided{});
    }
}

} // namespace sparsecl::detail::trsv
