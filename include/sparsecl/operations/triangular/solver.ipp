// The bodies of solver.hpp.
#pragma once

#include "solver.hpp"

#include "../../primitives/map_reduce.hpp"
#include "../../primitives/scan.hpp"

#include SPARSECL_NESTED_KERNELS(operations/triangular/batches.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/load.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/solve.cl)

namespace sparsecl::detail::trsv {

SPARSECL_BODY layout::layout(const ordered_nodes& order, buffer row_numbers)
    : pattern(order.matrix.csr()), is_upper(order.shape.is_upper), depth(order.depth),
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

SPARSECL_BODY solver::solver(const ordered_nodes& order, const buffer& numbers)
    : layout_(new_shared<layout>(order, numbers)) {}

SPARSECL_BODY const layout& solver::laid_out() const {
    if (!layout_) fail_moved_from();
    return *layout_;
}

SPARSECL_BODY void solver::load(const row_reader& a, const pivot_rule& pivots) {
    buffer values = buffer::recycled(a.owner(), a.values.type(), layout_->sources.size());
    map(a.owner(), a.program(kernels::trsv_load), "load_slices", layout_->lanes(), a,
        layout_->slices, layout_->nodes, values);
    if (pivots.who != nullptr)
        inverses_ = pivots.inverses(a, layout_->nodes, layout_->is_upper, layout_->numbers);
    values_ = std::move(values);
}

SPARSECL_BODY void solver::solve(const strided& b, const strided& x, std::size_t sweeps) const {
    const csr_pattern& a = laid_out().pattern;
    solve_columns(right_sides::of(a.owner(), a.rows, b, x), sweeps);
}

SPARSECL_BODY void solver::solve(const dense_block& b, const dense_block& x) const {
    const csr_pattern& a = laid_out().pattern;
    for (const right_sides& sides : right_sides::of(a.owner(), a.rows, b, x))
        solve_columns(sides, 0);
}

SPARSECL_BODY void solver::solve_columns(const right_sides& sides, std::size_t sweeps) const {
    const strided& x = sides.x;
    const layout& own = *layout_;
    if (own.pattern.rows == 0) return;
    const std::size_t pitch = schedule::room_for_results(own.targets.size());
    const auto fresh = [&] { return buffer::scratch(x.owner(), x.type(), sides.count * pitch); };
    const bool in_batches = own.tasks.is_in_batches();
    program_key program{
        {in_batches ? kernels::trsv_batches : kernels::trsv_solve}, x.type(), own.pattern.index()};
    program.define("STEPS", entries_per_round);
    if (!in_batches)
        program.define("AWAITED", entries_per_round)
            .define("COUNTER_ELEMENTS", schedule::counter_elements);
    const auto pass = [&](const buffer& known, const buffer& results, const strided& to) {
        own.tasks.run(program, in_batches ? "solve_batches" : "solve_slices", sides.count,
                      own.slices, own.sources, values_, own.targets, inverses_, sides.b, to,
                      sides.steps, pitch, known, results);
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
