// The bodies of solver.hpp.
#pragma once

#include "solver.hpp"

#include "../../primitives/map_reduce.hpp"
#include "../../primitives/scan.hpp"

#include SPARSECL_NESTED_KERNELS(operations/triangular/batches.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/load.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/solve.cl)

namespace sparsecl::detail::trsv {

SPARSECL_BODY layout::layout(const ordered_nodes& order, buffer row_numbers,
                             std::optional<type_tag> tiled_for)
    : pattern(order.matrix.csr()), is_upper(order.shape.is_upper), depth(order.depth),
      numbers(std::move(row_numbers)), nodes(order.nodes) {
    const context& ctx = pattern.owner();
    const type_tag index = pattern.index();
    const program_key program = analysis_kernels(index);
    const buffer starts =
        tiled_for ? schedule::starts_of(order, {}) : tasks.emplace(order, task_kind{}).starts;
    const std::size_t count = starts.size() - 1;
    slices = buffer::recycled(ctx, index, 4 * count);
    const buffer sizes = buffer::scratch(ctx, index, count + 1);
    map(ctx, program, "measure_slices", count, starts, order.keys, nodes, pack(), slices, sizes);
    slots = scan_to_total(sizes);
    require_index_holds(index, slots, "entries of the triangle, with their padding,");
    sources = buffer::recycled(ctx, index, slots);
    targets = buffer::recycled(ctx, index, order.keys.size());
    map(ctx, program, "fill_slices", lanes(), pack(), slices, sizes, nodes, pattern.columns,
        order.places, numbers, sources, targets);
    if (tiled_for) tiles.emplace(order, slices, std::exchange(sources, {}), *tiled_for);
}

SPARSECL_BODY std::size_t layout::lanes() const {
    return slices.size() / 4 * tuning_of(pattern.owner()).lanes;
}

SPARSECL_BODY solver::solver(const ordered_nodes& order, const buffer& numbers, type_tag value) {
    const std::optional<ordered_nodes> tiled = tiling::if_it_pays(order, value);
    layout_ = tiled ? new_shared<layout>(*tiled, numbers, value)
                    : new_shared<layout>(order, numbers, std::nullopt);
}

SPARSECL_BODY const layout& solver::laid_out() const {
    if (!layout_) fail_moved_from();
    return *layout_;
}

SPARSECL_BODY void solver::load(const row_reader& a, const pivot_rule& pivots) {
    buffer values = buffer::recycled(a.owner(), a.values.type(), layout_->slots);
    map(a.owner(), a.program(kernels::trsv_load), "load_slices", layout_->lanes(), a,
        layout_->pack(), layout_->slices, layout_->nodes, values);
    if (pivots.who != nullptr)
        inverses_ = pivots.inverses(a, layout_->nodes, layout_->is_upper, layout_->numbers);
    values_ = std::move(values);
}

SPARSECL_BODY void solver::solve(const strided& b, const strided& x, std::size_t sweeps) const {
    const csr_pattern& a = laid_out().pattern;
    solve(right_sides::of(a.owner(), a.rows, b, x), sweeps);
}

SPARSECL_BODY void solver::solve(const dense_block& b, const dense_block& x,
                                 std::size_t sweeps) const {
    const csr_pattern& a = laid_out().pattern;
    for (const right_sides& some : right_sides::of(a.owner(), a.rows, b, x)) solve(some, sweeps);
}

SPARSECL_BODY void solver::solve(const right_sides& sides, std::size_t sweeps) const {
    const strided& x = sides.x;
    const layout& own = laid_out();
    if (own.pattern.rows == 0) return;
    if (own.tiles) return own.tiles->solve(sides, own.targets, values_, inverses_);
    const schedule& tasks = own.tasks.value();
    const std::size_t pitch = schedule::room_for_results(own.targets.size());
    const auto fresh = [&] { return buffer::scratch(x.owner(), x.type(), sides.count * pitch); };
    const bool in_batches = tasks.is_in_batches();
    program_key program{
        {in_batches ? kernels::trsv_batches : kernels::trsv_solve}, x.type(), own.pattern.index()};
    program.define("STEPS", entries_per_round);
    if (!in_batches)
        program.define("AWAITED", entries_per_round)
            .define("COUNTER_ELEMENTS", schedule::counter_elements);
    const auto pass = [&](const buffer& known, const buffer& results, const strided& to) {
        tasks.run(program, in_batches ? "solve_batches" : "solve_slices", sides.count, own.slices,
                  own.sources, values_, own.targets, inverses_, sides.b, to, sides.steps, pitch,
                  known, results);
    };
    buffer results = fresh();
    if (tasks.is_sync_free()) results.set_all_bits(); // all ones: the sentinel
    if (sweeps == 0) return pass(tasks.is_sync_free() ? buffer() : results, results, x);
    pass({}, results, {});
    for (buffer known = fresh(); sweeps != 0; --sweeps) {
        std::swap(known, results);
        pass(known, results, sweeps == 1 ? x : strided{});
    }
}

} // namespace sparsecl::detail::trsv
