// Runs cycles in lock step until each column's true residual passes the stopping test of a single
// solve. It lets go of a column at the first sign of trouble.
#pragma once

#include "../opencl/profiling.hpp"
#include "across_ranks.hpp"
#include "convergence_trend.hpp"
#include "equilibration.hpp"
#include "lock_step.hpp"
#include "right_side.hpp"
#include "solve_system.hpp"

#include <bit>
#include <deque>

namespace sparsecl::detail {

class lock_step_driver {
public:
    /// Sharing a preconditioner pays, unless it is diagonal. Sharing only A pays for long rows, and
    /// across processes, whose messages the columns then share.
    static bool pays(const lock_step_form& form, const operator_ptr& a, const operator_ptr& m,
                     std::size_t columns) {
        constexpr std::size_t fewest_columns = 3;
        const sparse_storage* const matrix = a ? a->as_matrix() : nullptr;
        if (form.cycle == nullptr || columns < fewest_columns) return false;
        if (const collective* const ranks = ranks_of(a))
            return !holds_anywhere(ranks, m && m->shape().owner == nullptr);
        if (matrix == nullptr) return false;
        if (m && m->as_diagonal() == nullptr) return m->shape().owner != nullptr;
        return matrix->bytes().streamed >
               form.passes * matrix->pattern.rows * matrix->values.type().bytes;
    }

    /// For up to widest_interleaved sides. Waits.
    lock_step_driver(const method_definition& chosen, const operator_ptr& a, const operator_ptr& m,
                     std::span<right_side> sides, const fallback_test& fallback)
        : form_(chosen.together), fallback_(fallback),
          staged_(dense_block::scratch(sides[0].b.owner(), sides[0].b.type(), sides[0].b.size,
                                       std::bit_ceil(sides.size()), layout::column_major)) {
        staged_.storage.set_to_zero();
        for (right_side& side : sides) {
            linear_system own{side.options, chosen.kind, side.b, scratch_copy(side.x), a, {}, m};
            check_system(own);
            columns_.emplace_back(side, std::move(own), staged_.column(columns_.size()));
        }
    }

    void solve() {
        const profile_scope scope(staged_.owner(), "solve");
        if (const column* const open = first_open()) run_cycles(*open);
        for (column& each : columns_) each.hand_over_if_converged();
    }

private:
    struct column {
        column(right_side& given, linear_system own, strided room)
            : side(given), system(std::move(own)), test(system), r(std::move(room)) {
            if (!test.has_finite_input() || test.b_norm == 0) return;
            if (side.options.warm_start) {
                measure();
            } else {
                system.x.storage.set_to_zero();
                copy_disjoint(system.b, r);
                conclude({1, 1});
            }
            report.history = {now.plain};
            trend.emplace(system, now.error());
        }

        void measure() {
            system.remove_null_part(system.x);
            conclude(test.measure(system.x, r));
        }

        /// A cycle that ended at its aim has to halve the error, and a restart to lower it.
        void conclude(const residuals& found) {
            const bool has_gained = found.error() < now.error() * (has_met_aim ? 0.5 : 1);
            now = found;
            is_open = has_gained && !has_given_up && now.error() > test.wanted &&
                      report.iterations < side.options.max_iterations;
        }

        /// Takes the estimates after an iteration, and returns whether to go on with the cycle.
        bool note(const residuals& estimate, const fallback_test& fallback) {
            const std::size_t left = side.options.max_iterations - ++report.iterations;
            report.history.push_back(estimate.plain);
            convergence_trend& so_far = trend.value();
            so_far.note(estimate.error());
            has_met_aim = estimate.error() <= aim;
            has_given_up = !has_met_aim && (!std::isfinite(estimate.error()) || left == 0 ||
                                            so_far.has_diverged() || so_far.will_miss(aim, left) ||
                                            (fallback && fallback(so_far.likely_rest(aim))));
            return !has_met_aim && !has_given_up;
        }

        void hand_over_if_converged() {
            if (!(now.error() <= test.wanted && trend)) return;
            copy_disjoint(system.x, side.x);
            report.residual = now.plain;
            report.scaled_residual = now.scaled;
            if (!side.options.record_history) report.history = {};
            side.report = std::move(report);
        }

        right_side& side;
        /// With an x of its own.
        linear_system system;
        stopping_test test;
        strided r;
        residuals now{HUGE_VAL, HUGE_VAL};
        std::optional<convergence_trend> trend;
        solve_report report;
        /// What r has been divided by, and the error at which the cycle ends.
        double unit = 1;
        double aim = 0;
        bool is_open = false;
        bool has_met_aim = false;
        bool has_given_up = false;
    };

    [[nodiscard]] const column* first_open() const {
        for (const column& each : columns_)
            if (each.is_open) return &each;
        return nullptr;
    }

    /// All columns share the operators of one that is `open`.
    void run_cycles(const column& open) {
        const stopping_test& test = open.test;
        const std::optional<weight_unit> unit = weight_unit::of(open.system, test);
        linear_system system =
            (unit ? equilibrated(open.system, test, *unit) : std::nullopt).value_or(open.system);
        system.deflate_null_space();
        // These weights take the residual of that system to the other one of the stopping test.
        const buffer weights = derived_weights(test.rows.weights,
                                               system.row_weights ? weight_function::inverse
                                                                  : weight_function::identity,
                                               test.rows.usual_norm);
        while (first_open() != nullptr) run_cycle(system, weights);
    }

    void run_cycle(const linear_system& system, const buffer& weights) {
        const type_tag type = staged_.type();
        std::vector<bool> running(staged_.cols);
        for (std::size_t j = 0; column & each : columns_) {
            running[j++] = each.is_open;
            if (!each.is_open) continue;
            if (system.row_weights) weigh(*system.row_weights, each.r);
            if (system.kind == method_kind::symmetric) system.remove_null_part(each.r);
            each.unit = power_of_two_near(
                system.row_weights ? system.norm(each.r) : each.now.plain * each.test.b_norm, type);
            scale_range(scalar::of(type, 1 / each.unit), each.r);
            // A second try aims lower, to leave room for the drift that made it necessary.
            each.aim = std::max(each.test.wanted / (each.has_met_aim ? 4 : 1),
                                each.now.error() * type.unit_roundoff());
        }
        lock_step cycle(
            system, interleaved_copy(staged_), weights, running,
            [&](std::size_t j, double plain, double scaled) {
                if (system.row_weights) std::swap(plain, scaled);
                const residuals& first = columns_[j].now;
                return columns_[j].note({first.plain * plain, first.scaled * scaled}, fallback_);
            });
        form_.cycle(cycle);
        copy_block(cycle.d, staged_);
        for (column& each : columns_) {
            if (!each.is_open) continue;
            axpby_range(scalar::of(type, each.unit), each.r, scalar::of(type, 1), each.system.x);
            each.measure();
        }
    }

    lock_step_form form_;
    const fallback_test& fallback_;
    /// Each column's residual before a cycle, and its correction after it.
    dense_block staged_;
    std::deque<column> columns_;
};

} // namespace sparsecl::detail
