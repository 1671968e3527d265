// Tries the chosen methods in turn until one converges, and keeps that one for later solves.
#pragma once

#include "../solvers/best_iterate.hpp"
#include "advice.hpp"
#include "check_settings.hpp"
#include "choice.hpp"
#include "method_builder.hpp"

namespace sparsecl::detail {

/// The inside of a linear_solver. As an operator, it solves from zero and drops the report.
class solver_chain final : public vector_map {
public:
    /// Sets up the first method that no pivot stops. Waits.
    solver_chain(const sparse_storage& a, const dense_block* near_null, settings given,
                 solve_options options)
        : given_(std::move(given)), options_(std::move(options)) {
        check_settings(given_);
        builder_.log = options_.log;
        if (near_null != nullptr) builder_.near_null = packed_copy(*near_null);
        choose(detail::survey(a, {}));
        if (const std::string name = innermost_preconditioner(methods_.front()).name();
            near_null != nullptr && name != "amg")
            fail<invalid_argument>({"near-null vectors are for amg, not for ", name,
                                    innermost_preconditioner(given_).name().empty()
                                        ? ", which this matrix needs"
                                        : ""});
        current_ = first_that_sets_up(a, fastest_by_model(a.arrays()));
    }

    [[nodiscard]] operator_shape shape() const override { return current_.solver->shape(); }
    [[nodiscard]] const sparse_storage& matrix() const { return *current_.solver->a; }
    [[nodiscard]] std::string method() const { return to_string(methods_[current_.place]); }

    /// It keeps its method, unless the new values call for others or a pivot stops it.
    [[nodiscard]] operator_ptr refreshed(const sparse_storage& a) const override {
        require_same_pattern(matrix().pattern, a.pattern);
        const method_builder::layout_ptr fast = matrix().with_values(a.arrays());
        const auto next = new_shared<solver_chain>(*this);
        next->choose(detail::survey(a, {}));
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

    /// The methods share the limit on iterations, and each starts from the guess. Waits.
    [[nodiscard]] solve_report solve(const strided& given_b, const strided& x,
                                     bool warm_start) const {
        require_same_context(given_b.owner(), x.owner());
        const strided b = apart_from(given_b, x);
        const strided guess = methods_.size() > 1 ? scratch_copy(x) : strided{};
        attempts run{current_, untried_beside(current_.place), current_.solver->options};
        run.options.warm_start = warm_start && run.options.warm_start;
        run.options.record_history = true; // for the advice
        solve_report report = attempt(run, b, x);
        if (!report.converged()) report = fall_back(run, std::move(report), b, guess, x);
        if (!options_.record_history) report.history = {};
        return report;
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
    };

    void compute(const strided& b, const strided& x) const override {
        if (solve(b, x, false).status == solve_status::not_finite)
            fill_range(x, scalar::of(x.type(), std::nan("")));
    }

    void choose(const matrix_survey& found) {
        survey_ = found;
        methods_ = methods_for(found, given_, builder_.near_null.has_value());
        // A restart that was chosen yields to one that the user's options name.
        if (options_.restart != solve_options{}.restart && !given_.get("restart"))
            for (settings& method : methods_)
                if (method.get("restart")) method.set("restart", join({options_.restart}));
        has_bad_pivot_.assign(methods_.size(), false);
    }

    void tell(solve_event event, std::string_view text) const {
        if (options_.log) options_.log(event, text);
    }

    /// Those after `place` come first, since they are sturdier.
    [[nodiscard]] std::vector<std::size_t> untried_beside(std::size_t place) const {
        std::vector<std::size_t> places;
        for (std::size_t k = 1; k < methods_.size(); ++k)
            if (const std::size_t other = (place + k) % methods_.size(); !has_bad_pivot_[other])
                places.push_back(other);
        return places;
    }

    [[nodiscard]] ready_method set_up(std::size_t place, const sparse_storage& a,
                                      const method_builder::layout_ptr& fast) const {
        tell(solve_event::trying, to_string(methods_[place]));
        return {place, builder_.solver(method_settings(methods_[place]), a, fast, options_)};
    }

    [[nodiscard]] ready_method first_that_sets_up(const sparse_storage& a,
                                                  const method_builder::layout_ptr& fast) const {
        for (std::size_t place = 0;; ++place) {
            try {
                return set_up(place, a, fast);
            } catch (const pivot_error& failure) {
                if (place + 1 == methods_.size())
                    throw pivot_error(
                        join({failure.what(), "; ", advice_on_pivot(methods_[place], survey_)}),
                        failure.row());
                note_bad_pivot(place, failure);
            }
        }
    }

    void note_bad_pivot(std::size_t place, const pivot_error& failure) const {
        has_bad_pivot_[place] = true;
        tell(solve_event::gave_up, failure.what());
    }

    /// Returns whether another method could be set up.
    bool move_on(attempts& run) const {
        while (!run.untried.empty()) {
            const std::size_t place = run.untried.front();
            run.untried.erase(run.untried.begin());
            try {
                run.method = set_up(place, matrix(), current_.solver->a);
                return true;
            } catch (const pivot_error& failure) {
                note_bad_pivot(place, failure);
            } catch (const out_of_memory& failure) {
                tell(solve_event::gave_up, failure.what());
            } catch (const std::bad_alloc&) {
                tell(solve_event::gave_up, "the host is out of memory");
            }
        }
        return false;
    }

    solve_report attempt(attempts& run, const strided& b, const strided& x) const {
        run.options.restart = run.method.solver->options.restart;
        solve_report report = run.method.solver->solve(b, x, run.options, !run.untried.empty());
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
            // CG gets as near as rounding allows any method to.
            if (is_stopped || !test.has_finite_input() ||
                (is_rounding && method.get("solver") == "cg") || run.untried.empty() ||
                run.options.max_iterations == 0)
                break;
            tell(solve_event::gave_up, join({to_string(report.status), " after ", report.iterations,
                                             " iterations, at ", short_number(report.residual)}));
            if (!move_on(run)) break;
            copy_disjoint(guess, x);
            report = attempt(run, b, x);
            if (!report.converged()) continue;
            current_ = run.method;
            return report;
        }
        if (report.status != solve_status::stopped) nearest.restore(x);
        best.report.advice =
            advice_for(best, survey_, !given_.get("solver") && !given_.get("precond"));
        return best.report;
    }

    static std::string short_number(double value) {
        std::array<char, 32> digits{};
        char* const start = digits.data();
        return {
            start,
            std::to_chars(start, start + digits.size(), value, std::chars_format::general, 6).ptr};
    }

    settings given_;
    solve_options options_;
    method_builder builder_;
    matrix_survey survey_;
    std::vector<settings> methods_;
    /// A solve changes these two: what it learns is kept for the next.
    mutable std::vector<bool> has_bad_pivot_;
    mutable ready_method current_;
};

} // namespace sparsecl::detail
