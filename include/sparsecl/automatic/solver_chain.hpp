// Tries the chosen methods in turn until one converges, and keeps that one for later solves.
#pragma once

#include "../solvers/best_iterate.hpp"
#include "advice.hpp"
#include "method_setup.hpp"
#include "system_solver.hpp"
#include "time_model.hpp"

namespace sparsecl::detail {

/// The inside of a linear_solver on a device that has A's type.
class solver_chain final : public system_solver {
public:
    /// Sets up the first method that no pivot stops. Waits.
    solver_chain(const sparse_storage& a, const given_data& data, settings given,
                 solve_options options)
        : setup_(a, data, std::move(given), std::move(options)), current_(setup_.start(a)) {}

    [[nodiscard]] operator_shape shape() const override { return current_.solver->shape(); }
    [[nodiscard]] const sparse_storage& matrix() const { return *current_.solver->a; }
    /// With what the settings have changed.
    [[nodiscard]] const solve_options& options() const { return current_.solver->options; }
    [[nodiscard]] std::string method() const override {
        return to_string(methods()[current_.place]);
    }
    [[nodiscard]] operator_ptr copy() const override { return new_shared<solver_chain>(*this); }
    /// Whether the method that the next solve starts with rests on complete factors.
    [[nodiscard]] bool has_factors() const {
        const method_settings solver(methods()[current_.place]);
        return solver.is_direct() || solver.part("precond").is_direct();
    }

    /// It keeps its method, unless the new values call for others or a pivot stops it.
    [[nodiscard]] operator_ptr refreshed(const sparse_storage& a) const override {
        if (is_either_spread(matrix().pattern, a.pattern) &&
            !matrix().pattern.is_same_as(a.pattern))
            return refreshed(csr_storage(in_pattern(matrix().csr(), a.arrays())));
        require_same_pattern(matrix(), a.csr());
        const layout_ptr fast = matrix().with_values(a.arrays());
        const auto next = new_shared<solver_chain>(*this);
        next->setup_.choose_methods(a);
        next->factorisation_seconds_ = 0;
        next->is_loosely_held_.reset();
        if (next->methods() == methods()) {
            try {
                next->current_.solver =
                    together(shape().ranks, [&] { return current_.solver->on(fast, a); });
                return next;
            } catch (const pivot_error&) { // a fresh set-up may match or aggregate otherwise
            }
        }
        next->current_ = next->setup_.first_that_sets_up(a, fast);
        return next;
    }

    [[nodiscard]] operator_ptr with_values(const host_matrix_view& a) const override {
        return refreshed(csr_storage(a.uploaded(*shape().owner)));
    }

    [[nodiscard]] solve_report solve(const strided& b, const strided& x) const override {
        return together(shape().ranks, [&] {
            require_same_context(*shape().owner, x.owner());
            return solve_as_asked(b, x, options());
        });
    }

    [[nodiscard]] std::vector<solve_report> solve(const dense_block& b,
                                                  const dense_block& x) const override {
        return together(shape().ranks, [&] {
            require_same_context(*shape().owner, x.owner());
            return solve_as_asked(b, x, solve_options(options())); // those go with their method
        });
    }

    [[nodiscard]] std::vector<solve_report> solve(std::size_t columns, const host_values& b,
                                                  const host_values& guess,
                                                  void* x) const override {
        const context& ctx = *shape().owner;
        const dense_block unknowns = guess.uploaded(ctx, shape().rows, columns);
        std::vector<solve_report> reports = solve(b.uploaded(ctx, shape().cols, columns), unknowns);
        download(unknowns, x);
        return reports;
    }

    /// For a step of refinement, from zero. An x that only rounding keeps from the tolerance is
    /// good enough for that, so no other method is tried then. Waits.
    [[nodiscard]] solve_report solve_roughly(const strided& b, const strided& x,
                                             const solve_options& asked) const {
        attempts run{current_, setup_.untried_beside(current_.place), asked};
        run.options.warm_start = false;
        run.takes_rounding = true;
        return solve_in_turn(run, b, x);
    }

private:
    /// The state of one solve. Its options have the iterations that are left.
    struct attempts {
        ready_method method;
        std::vector<std::size_t> untried;
        solve_options options;
        /// CG's residual may stand still for long while its error falls. If it was dropped for
        /// that, it gets a second turn before the last resort, and is not dropped again.
        std::optional<ready_method> on_a_plateau{};
        bool is_second_turn = false;
        /// The direct solver, once it is set up because it will be done sooner.
        std::optional<ready_method> quicker{};
        bool takes_rounding = false;
    };

    [[nodiscard]] const method_list& methods() const { return setup_.methods; }

    /// The methods share the limit on iterations, and each starts from the guess. Waits.
    [[nodiscard]] solve_report solve_as_asked(const strided& given_b, const strided& x,
                                              const solve_options& asked) const {
        require_same_context(given_b.owner(), x.owner());
        attempts run{current_, setup_.untried_beside(current_.place), asked};
        solve_report report = solve_in_turn(run, apart_from(given_b, x), x);
        if (!setup_.options.record_history) report.history = {};
        return report;
    }

    /// Only the current method takes columns together. It leaves them to single solves once those
    /// would look for a quicker one. Waits.
    [[nodiscard]] std::vector<solve_report>
    solve_as_asked(const dense_block& b, const dense_block& x, const solve_options& asked) const {
        const auto together = [&](std::span<right_side> sides) {
            for (right_side& side : sides) side.options.record_history = true;
            current_.solver->solve_together(sides, [&](double iterations) {
                return !setup_.untried_beside(current_.place).empty() &&
                       is_worth_an_analysis(seconds_for(iterations, current_.place));
            });
            for (right_side& side : sides) {
                if (side.report && may_keep_wrong_guess(*side.report, current_.place))
                    side.report.reset();
                if (!side.report) continue;
                side.report->method = method();
                if (!asked.record_history) side.report->history = {};
            }
        };
        return solve_columns(shape().ranks, b, x, asked, together, [&](const right_side& side) {
            return solve_as_asked(side.b, side.x, side.options);
        });
    }

    solve_report solve_in_turn(attempts& run, const strided& b, const strided& x) const {
        const bool needs_guess = run.options.warm_start && !run.untried.empty();
        const strided guess = needs_guess ? scratch_copy(x) : strided{};
        run.options.record_history = true; // for the advice
        const solve_report report = attempt(run, b, x);
        return report.converged() ? report : fall_back(run, report, b, guess, x);
    }

    void compute(const dense_block& b, const dense_block& x) const override {
        solve_options from_zero = options();
        from_zero.warm_start = false;
        pass_on_not_finite(solve_as_asked(b, x, from_zero), x);
    }

    [[nodiscard]] time_model model() const { return {matrix().pattern, methods().block_size}; }

    [[nodiscard]] double seconds_for(double iterations, std::size_t place) const {
        return iterations == 0 ? 0
                               : iterations * model().iteration(methods().is_chosen(place, "ilu0"));
    }

    /// Across processes, a direct solver would use only one of them, so it is the last resort.
    [[nodiscard]] bool is_worth_an_analysis(double seconds) const {
        return shape().ranks == nullptr && seconds >= model().analysis() + factorisation_seconds_;
    }

    /// Whether a direct solver would be done before so many more iterations. Only an analysis can
    /// tell, so there is none until it costs less than those. If the answer is yes, the solver is
    /// set up.
    bool prepare_direct_if_quicker(attempts& run, double iterations) const {
        if (run.quicker || iterations == 0) return run.quicker.has_value();
        const double seconds = seconds_for(iterations, run.method.place);
        if (!is_worth_an_analysis(seconds)) return false;
        const auto direct =
            std::find_if(run.untried.begin(), run.untried.end(),
                         [&](std::size_t place) { return methods().is_chosen(place, "direct"); });
        factorisation_seconds_ = HUGE_VAL;
        if (direct == run.untried.end()) return false;
        try {
            run.quicker = setup_.direct_within(seconds, *direct, matrix(), current_.solver->a);
            std::rotate(run.untried.begin(), direct, direct + 1);
        } catch (const time_model::too_slow& refusal) {
            factorisation_seconds_ = refusal.seconds;
        } catch (const pivot_error&) { // the iteration goes on
        } catch (const out_of_memory&) {
        } catch (const std::bad_alloc&) {
        }
        return run.quicker.has_value();
    }

    /// Returns whether another method could be set up.
    bool move_on(attempts& run) const {
        while (!run.untried.empty()) {
            run.is_second_turn = run.on_a_plateau && run.untried.size() == 1 && !run.quicker;
            std::optional<ready_method> next =
                std::exchange(run.is_second_turn ? run.on_a_plateau : run.quicker, std::nullopt);
            const std::size_t place = run.untried.front();
            if (!run.is_second_turn) run.untried.erase(run.untried.begin());
            if (next)
                setup_.tell(solve_event::trying, to_string(methods()[next->place]));
            else if (!setup_.is_ruled_out(place))
                next = setup_.try_set_up(place, matrix(), current_.solver->a, false);
            if (!next) continue;
            run.method = *next;
            return true;
        }
        return false;
    }

    /// A guess may nearly meet the tolerance and yet be far from x. A solve from zero then does
    /// better if it has factors, or if multigrid has a loosely held part's level to find. The
    /// report needs its history.
    [[nodiscard]] bool may_keep_wrong_guess(const solve_report& report, std::size_t place) const {
        // Multigrid lowers all of the error about as much as the residual.
        constexpr double ample_gain = 1e4;
        if (!report.converged() || report.residual == 0) return false;
        if (method_settings(methods()[place]).part("precond").is_direct())
            return report.iterations == 0;
        const double start = report.history.front();
        if (start >= 1 || start > ample_gain * report.residual) return false;
        if (!is_loosely_held_) is_loosely_held_ = methods().is_loosely_held(matrix());
        return *is_loosely_held_;
    }

    solve_report attempt(attempts& run, const strided& b, const strided& x) const {
        run.options.restart = run.method.solver->options.restart;
        fallback_test fallback;
        if (!run.untried.empty() && !run.is_second_turn)
            fallback = [&](double iterations) {
                return prepare_direct_if_quicker(run, iterations);
            };
        solve_report report = run.method.solver->solve(b, x, run.options, fallback);
        if (run.options.warm_start && may_keep_wrong_guess(report, run.method.place)) {
            solve_options from_zero = run.options;
            from_zero.warm_start = false;
            const strided better = scratch_like(x);
            if (const solve_report second = run.method.solver->solve(b, better, from_zero, {});
                second.converged() && second.iterations != 0) {
                copy_disjoint(better, x);
                report = second;
            }
        }
        report.method = to_string(methods()[run.method.place]);
        run.options.max_iterations -= report.iterations;
        return report;
    }

    /// Goes on from a failed attempt. If all fail, x is that of the one that came nearest.
    solve_report fall_back(attempts& run, solve_report report, const strided& b,
                           const strided& guess, const strided& x) const {
        linear_system system{run.options, method_kind::general, b, x, current_.solver->split.whole};
        system.find_places();
        const stopping_test test(system);
        best_iterate nearest(test);
        failed_attempt best;
        for (;;) {
            const settings& method = methods()[run.method.place];
            const bool is_rounding = report.status == solve_status::stagnation &&
                                     test.is_at_rounding(x, report.scaled_residual);
            const bool is_stopped = report.status == solve_status::stopped;
            if (nearest.offer(x, {report.residual, report.scaled_residual, test.rounding_in(x)},
                              true) ||
                is_stopped)
                best = {method, report, is_rounding, report.residual <= test.wanted,
                        test.is_scaled_met(report.scaled_residual)};
            if (is_rounding && run.takes_rounding) {
                current_ = run.method;
                break;
            }
            // CG and a direct solver get as near as rounding allows any method to.
            if (is_stopped || !test.has_finite_input() ||
                (is_rounding && (method.get("solver") == "cg" ||
                                 methods().is_chosen(run.method.place, "direct"))) ||
                run.untried.empty() || run.options.max_iterations == 0)
                break;
            setup_.tell(
                solve_event::gave_up,
                join({run.quicker ? "a direct solver will be quicker," : to_string(report.status),
                      " after ", report.iterations, " iterations, at ",
                      short_number(report.residual)}));
            const bool was_slow = report.status == solve_status::stagnation ||
                                  report.status == solve_status::iteration_limit;
            if (was_slow && method.get("solver") == "cg" && !run.is_second_turn)
                run.on_a_plateau = run.method;
            if (!move_on(run)) break;
            if (run.options.warm_start) copy_disjoint(guess, x);
            report = attempt(run, b, x);
            if (!report.converged()) continue;
            current_ = run.method;
            return report;
        }
        if (report.status != solve_status::stopped) nearest.restore(x);
        best.report.advice = advice_for(best, methods().survey, methods().is_all_chosen());
        return best.report;
    }

    /// A solve changes these four: what it learns is kept for the next. A direct solver's time is
    /// 0 until an analysis has shown it, and infinite once it is not to be asked again.
    mutable double factorisation_seconds_ = 0;
    mutable std::optional<bool> is_loosely_held_;
    mutable method_setup setup_;
    mutable ready_method current_;
};

} // namespace sparsecl::detail
