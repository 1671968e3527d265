// The bodies of in_place_solver.hpp.
#pragma once

#include "in_place_solver.hpp"

#include SPARSECL_NESTED_KERNELS(operations/triangular/in_place.cl)

namespace sparsecl::detail::trsv {

SPARSECL_BODY in_place_solver::solve_plan::solve_plan(const ordered_nodes& order)
    : matrix(order.matrix), is_upper(order.shape.is_upper), depth(order.depth),
      count(order.keys.size()), nodes(order.nodes),
      numbers(count != matrix.pattern.rows ? order.numbers : buffer()),
      tasks(order, {.has_one_group = false}) {}

SPARSECL_BODY in_place_solver::in_place_solver(const ordered_nodes& order)
    : plan_(new_shared<solve_plan>(order)) {}

SPARSECL_BODY void in_place_solver::follow(operator_ptr a, const pivot_rule& pivots) {
    const solve_plan& own = plan();
    if (pivots.who != nullptr)
        (void)pivots.inverses(a->as_matrix()->reader(), own.nodes, own.is_upper);
    a_ = std::move(a);
    has_pivots_ = pivots.who != nullptr;
}

SPARSECL_BODY const in_place_solver::solve_plan& in_place_solver::plan() const {
    if (!plan_) fail_moved_from();
    return *plan_;
}

SPARSECL_BODY void in_place_solver::solve(const right_sides& sides) const {
    const solve_plan& own = plan();
    if (own.count == 0) return;
    const row_reader a = a_->as_matrix()->reader();
    program_key program = a.program(kernels::trsv_in_place);
    program.define("STEPS", entries_per_round).define("AWAITED", entries_per_round);
    program.define("COUNTER_ELEMENTS", schedule::counter_elements);
    const std::size_t pitch = schedule::room_for_results(own.count);
    const buffer results = buffer::scratch(a.owner(), a.values.type(), sides.count * pitch);
    if (own.tasks.is_sync_free()) results.set_all_bits(); // all ones: the sentinel
    own.tasks.run(program, "solve_in_place", sides.count, a, own.tasks.starts, own.nodes,
                  own.numbers, static_cast<cl_uint>(own.is_upper),
                  static_cast<cl_uint>(has_pivots_), sides.b, sides.x, sides.steps, pitch, results);
}

} // namespace sparsecl::detail::trsv
