// The bodies of several_sides.hpp.
#pragma once

#include "several_sides.hpp"

#include "lock_step_driver.hpp"

namespace sparsecl::detail {

inline void solve_sides(std::span<right_side> sides, const joint_solve& together,
                        const lone_solve& alone) {
    const auto join_those_left = [&] {
        const auto left =
            std::stable_partition(sides.begin(), sides.end(),
                                  [](const right_side& side) { return side.report.has_value(); });
        // A monitor could not tell the columns apart.
        if (sides.end() - left < 2 || left->options.monitor) return;
        try {
            together({left, sides.end()});
        } catch (const out_of_memory&) { // one at a time may fit
        }
    };
    join_those_left();
    for (bool is_first = true; right_side & side : sides) {
        if (side.report) continue;
        const solve_report& report = side.report.emplace(alone(side));
        // A solver that had to fall back now has a method that may serve the others too.
        if (report.converged() && report.iterations != 0 && std::exchange(is_first, false))
            join_those_left();
    }
}

SPARSECL_BODY std::vector<solve_options> options_by_column(const solve_options& options,
                                                           std::size_t columns) {
    const std::vector<double>& tolerances = options.column_tolerances;
    require_tolerances(options);
    if (!tolerances.empty() && tolerances.size() != columns)
        fail<dimension_error>(
            {columns, " right sides need as many column_tolerances, not ", tolerances.size()});
    solve_options shared = options;
    shared.column_tolerances = std::vector<double>();
    std::vector<solve_options> all(columns, shared);
    for (std::size_t j = 0; j < tolerances.size(); ++j) all[j].tolerance = tolerances[j];
    return all;
}

inline std::vector<solve_report> solve_in_blocks(const dense_block& b, const dense_block& x,
                                                 const solve_options& options,
                                                 const joint_solve& together,
                                                 const lone_solve& alone) {
    const std::vector<solve_options> own = options_by_column(options, x.cols);
    if (x.cols == 1) return {alone({b.column(0), x.column(0), own[0]})};

    const dense_block from = apart_from(b, x.extent());
    std::vector<solve_report> reports(x.cols);
    for (std::size_t first = 0; first < x.cols; first += widest_interleaved) {
        const std::size_t count = std::min(widest_interleaved, x.cols - first);
        const dense_block part = x.part(0, first, x.rows, count);
        const dense_block bs =
            packed_copy(from.part(0, first, b.rows, count), layout::column_major);
        const dense_block xs = packed_copy(part, layout::column_major);
        std::vector<right_side> sides;
        for (std::size_t j = 0; j < count; ++j)
            sides.push_back({bs.column(j), xs.column(j), own[first + j], {}, first + j});
        solve_sides(sides, together, alone);
        copy_block(xs, part);
        for (right_side& side : sides) reports[side.column] = std::move(side.report.value());
    }
    x.owner().finish();
    return reports;
}

SPARSECL_BODY std::vector<solve_report>
solve_columns(const collective* ranks, const dense_block& b, const dense_block& x,
              const solve_options& options, const joint_solve& jointly, const lone_solve& alone) {
    return together(ranks, [&] {
        require_same_context(b.owner(), x.owner());
        if (b.cols != x.cols)
            fail<dimension_error>({"B has ", b.cols, " columns, but X has ", x.cols});
        require_tolerances(options);
        if (ranks != nullptr)
            require_same_numbers(*ranks, {static_cast<double>(x.cols)},
                                 "the ranks give different numbers of right sides");
        return solve_in_blocks(b, x, agreed_options(ranks, options, false), jointly, alone);
    });
}

SPARSECL_BODY void solve_in_lock_step(const method_definition& chosen, const operator_ptr& a,
                                      const operator_ptr& m, std::span<right_side> sides,
                                      const fallback_test& fallback) {
    together(ranks_of(a), [&] {
        if (lock_step_driver::pays(chosen.together, a, m, sides.size()))
            lock_step_driver(chosen, a, m, sides, fallback).solve();
    });
}

SPARSECL_BODY std::vector<solve_report>
check_and_solve_columns(const method_definition& chosen, const operator_ptr& a,
                        const dense_block& b, const dense_block& x, const operator_ptr& m,
                        const solve_options& options) {
    return solve_columns(
        ranks_of(a), b, x, options,
        [&](std::span<right_side> sides) { solve_in_lock_step(chosen, a, m, sides, {}); },
        [&](const right_side& side) {
            return check_and_solve(chosen, a, side.b, side.x, m, side.options);
        });
}

SPARSECL_BODY void pass_on_not_finite(std::span<const solve_report> reports, const dense_block& x) {
    for (std::size_t j = 0; j < reports.size(); ++j)
        if (reports[j].status == solve_status::not_finite)
            fill_range(x.column(j), scalar::of(x.type(), std::nan("")));
}

} // namespace sparsecl::detail
