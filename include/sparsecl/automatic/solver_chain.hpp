// Tries the chosen methods in turn until one converges, and keeps that one for later solves.
#pragma once

#include "../solvers/best_iterate.hpp"
#include "advice.hpp"
#include "method_list.hpp"
#include "renumbered_solver.hpp"
#include "system_solver.hpp"
#include "time_model.hpp"

namespace sparsecl::detail {

/// The inside of a linear_solver on a device that has A's type.
class solver_chain final : public system_solver {
public:
    /// Sets up the first method that no pivot stops. Waits.
    solver_chain(const sparse_storage& a, const given_data& data, settings given,
                 solve_options options)
        : options_(std::move(options)),
          methods_(a, data, std::move(given), options_.restart), builder_{.data = methods_.data,
                                                                          .log = options_.log},
          is_ruled_out_(methods_.size()) {
        const csr_arrays arrays = a.arrays();
        const layout_ptr renumbered = renumbered_for(methods_, arrays);
        is_renumbered_ = renumbered != nullptr;
        current_ = first_that_sets_up(a, renumbered ? renumbered : fastest_by_model(arrays));
    }

    [[nodiscard]] operator_shape shape() const override { return current_.solver->shape(); }
    [[nodiscard]] const sparse_storage& matrix() const { return *current_.solver->a; }
    /// With what the settings have changed.
    [[nodiscard]] const solve_options& options() const { return current_.solver->options; }
    [[nodiscard]] std::string method() const override {
        return to_string(methods_[current_.place]);
    }
    [[nodiscard]] operator_ptr copy() const override { return new_shared<solver_chain>(*this); }

    /// It keeps its method, unless the new values call for others or a pivot stops it.
    [[nodiscard]] operator_ptr refreshed(const sparse_storage& a) const override {
        require_same_pattern(matrix(), a.csr());
        const layout_ptr fast = matrix().with_values(a.arrays());
        const auto next = new_shared<solver_chain>(*this);
        next->methods_.choose(a);
        next->is_ruled_out_.assign(next->methods_.size(), false);
        next->factorisation_seconds_ = 0;
        if (next->methods_ == methods_) {
            try {
                next->current_.solver = current_.solver->on(fast, a);
                return next;
            } catch (const pivot_error&) { // a fresh set-up may match or aggregate otherwise
            }
        }
        next->current_ = next->first_that_sets_up(a, fast);
        return next;
    }

    [[nodiscard]] operator_ptr with_values(const host_matrix_view& a) const override {
        return refreshed(csr_storage(a.uploaded(*shape().owner)));
    }

    [[nodiscard]] solve_report solve(const strided& b, const strided& x) const override {
        require_same_context(*shape().owner, x.owner());
        return solve_from(b, x, true);
    }

    [[nodiscard]] solve_report solve(const host_values& b, const host_values& guess,
                                     void* x) const override {
        const strided unknowns = guess.uploaded(*shape().owner);
        solve_report report = solve_from(b.uploaded(unknowns.owner()), unknowns, true);
        download(unknowns, x);
        return report;
    }

    /// For a step of refinement, from zero. An x that only rounding keeps from the tolerance is
    /// good enough for that, so no other method is tried then. Waits.
    [[nodiscard]] solve_report solve_roughly(const strided& b, const strided& x,
                                             const solve_options& asked) const {
        attempts run{current_, untried_beside(current_.place), asked};
        run.options.warm_start = false;
        run.takes_rounding = true;
        return solve_in_turn(run, b, x);
    }

private:
    struct ready_method {
        std::size_t place = 0;
        std::shared_ptr<const stored_solver> solver;
    };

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

    /// The methods share the limit on iterations, and each starts from the guess. Waits.
    [[nodiscard]] solve_report solve_from(const strided& given_b, const strided& x,
                                          bool warm_start) const {
        require_same_context(given_b.owner(), x.owner());
        attempts run{current_, untried_beside(current_.place), options()};
        run.options.warm_start = warm_start && run.options.warm_start;
        solve_report report = solve_in_turn(run, apart_from(given_b, x), x);
        if (!options_.record_history) report.history = {};
        return report;
    }

    solve_report solve_in_turn(attempts& run, const strided& b, const strided& x) const {
        const bool needs_guess = run.options.warm_start && !run.untried.empty();
        const strided guess = needs_guess ? scratch_copy(x) : strided{};
        run.options.record_history = true; // for the advice
        const solve_report report = attempt(run, b, x);
        return report.converged() ? report : fall_back(run, report, b, guess, x);
    }

    void compute(const strided& b, const strided& x) const override {
        if (solve_from(b, x, false).status == solve_status::not_finite)
            fill_range(x, scalar::of(x.type(), std::nan("")));
    }

    void tell(solve_event event, std::string_view text) const {
        if (options_.log) options_.log(event, text);
    }

    /// Those after `place` come first, since they are sturdier.
    [[nodiscard]] std::vector<std::size_t> untried_beside(std::size_t place) const {
        std::vector<std::size_t> places;
        for (std::size_t k = 1; k < methods_.size(); ++k)
            if (const std::size_t other = (place + k) % methods_.size(); !is_ruled_out_[other])
                places.push_back(other);
        return places;
    }

    /// A direct solver that was chosen may take `seconds` to factorise, and then leaves the
    /// incomplete factors after it nothing to add.
    [[nodiscard]] ready_method set_up(std::size_t place, const sparse_storage& a,
                                      const layout_ptr& fast, method_builder builder,
                                      double seconds) const {
        const bool is_direct = methods_.is_chosen(place, "direct");
        if (is_direct)
            builder.review = time_model(a.pattern, methods_.block_size).review_within(seconds);
        const method_settings method(methods_[place]);
        ready_method ready{place, is_renumbered_
                                      ? renumbered_solver::make(builder, method, a, fast, options_)
                                      : builder.solver(method, a, fast, options_)};
        for (std::size_t other = 0; is_direct && other < methods_.size(); ++other)
            if (methods_.is_chosen(other, "ilut")) is_ruled_out_[other] = true;
        return ready;
    }

    /// Empty if it cannot be made. Only with `is_last` is the reason thrown.
    [[nodiscard]] std::optional<ready_method> try_set_up(std::size_t place, const sparse_storage& a,
                                                         const layout_ptr& fast,
                                                         bool is_last) const {
        constexpr double longest_factorisation = 300; // seconds
        tell(solve_event::trying, to_string(methods_[place]));
        try {
            return set_up(place, a, fast, builder_, longest_factorisation);
        } catch (const pivot_error& failure) {
            const std::string advice = advice_on_pivot(methods_[place], methods_.survey);
            if (is_last)
                throw pivot_error(join({failure.what(), advice.empty() ? "" : "; ", advice}),
                                  failure.row());
            is_ruled_out_[place] = true;
            tell(solve_event::gave_up, failure.what());
        } catch (const time_model::too_slow& refusal) {
            is_ruled_out_[place] = true;
            tell(solve_event::gave_up,
                 join({"its factors would take about ", short_number(std::round(refusal.seconds)),
                       " seconds"}));
        } catch (const out_of_memory& failure) {
            if (is_last) throw;
            tell(solve_event::gave_up, failure.what());
        } catch (const std::bad_alloc&) {
            if (is_last) throw;
            tell(solve_event::gave_up, "the host is out of memory");
        }
        return {};
    }

    [[nodiscard]] ready_method first_that_sets_up(const sparse_storage& a,
                                                  const layout_ptr& fast) const {
        for (std::size_t place = 0;; ++place)
            if (const auto ready = try_set_up(place, a, fast, place + 1 == methods_.size()))
                return *ready;
    }

    /// Whether a direct solver would be done before so many more iterations. Only an analysis can
    /// tell, so there is none until it costs less than those. If the answer is yes, the solver is
    /// set up.
    bool prepare_direct_if_quicker(attempts& run, double iterations) const {
        if (run.quicker || iterations == 0) return run.quicker.has_value();
        const time_model model(matrix().pattern, methods_.block_size);
        const double seconds =
            iterations * model.iteration(methods_.is_chosen(run.method.place, "ilu0"));
        if (seconds < model.analysis() + factorisation_seconds_) return false;
        const auto direct =
            std::find_if(run.untried.begin(), run.untried.end(),
                         [&](std::size_t place) { return methods_.is_chosen(place, "direct"); });
        factorisation_seconds_ = HUGE_VAL;
        if (direct == run.untried.end()) return false;
        try {
            run.quicker = set_up(*direct, matrix(), current_.solver->a, {}, seconds);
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
                tell(solve_event::trying, to_string(methods_[next->place]));
            else if (!is_ruled_out_[place])
                next = try_set_up(place, matrix(), current_.solver->a, false);
            if (!next) continue;
            run.method = *next;
            return true;
        }
        return false;
    }

    solve_report attempt(attempts& run, const strided& b, const strided& x) const {
        run.options.restart = run.method.solver->options.restart;
        fallback_test fallback;
        if (!run.untried.empty() && !run.is_second_turn)
            fallback = [&](double iterations) {
                return prepare_direct_if_quicker(run, iterations);
            };
        solve_report report = run.method.solver->solve(b, x, run.options, fallback);
        report.method = to_string(methods_[run.method.place]);
        run.options.max_iterations -= report.iterations;
        return report;
    }

    /// Goes on from a failed attempt. If all fail, x is that of the one that came nearest.
    solve_report fall_back(attempts& run, solve_report report, const strided& b,
                           const strided& guess, const strided& x) const {
        const linear_system system{run.options, method_kind::general, b, x, current_.solver->a};
        const stopping_test test(system);
        best_iterate nearest(test);
        failed_attempt best;
        for (;;) {
            const settings& method = methods_[run.method.place];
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
                                 methods_.is_chosen(run.method.place, "direct"))) ||
                run.untried.empty() || run.options.max_iterations == 0)
                break;
            tell(solve_event::gave_up,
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
        best.report.advice = advice_for(best, methods_.survey, methods_.is_all_chosen());
        return best.report;
    }

    solve_options options_;
    method_list methods_;
    method_builder builder_;
    /// Whether the layout that all methods share is one of renumbered_for().
    bool is_renumbered_ = false;
    /// A solve changes these three: what it learns is kept for the next. A direct solver's time is
    /// 0 until an analysis has shown it, and infinite once it is not to be asked again.
    mutable double factorisation_seconds_ = 0;
    mutable std::vector<bool> is_ruled_out_;
    mutable ready_method current_;
};

} // namespace sparsecl::detail
