// Sets up the methods of a list when they are asked for, and remembers those that are ruled out.
#pragma once

#include "advice.hpp"
#include "method_list.hpp"
#include "renumbered_solver.hpp"
#include "time_model.hpp"

namespace sparsecl::detail {

struct ready_method {
    /// In the method_list.
    std::size_t place = 0;
    std::shared_ptr<const stored_solver> solver;
};

/// Choosing and setting up wait. `fast` is the layout of A that all methods share.
class method_setup {
public:
    method_setup(const sparse_storage& a, const given_data& data, settings given,
                 solve_options users_options)
        : options(std::move(users_options)),
          methods(a, data, std::move(given), options.restart), builder_{.data = methods.data,
                                                                        .log = options.log},
          is_ruled_out_(methods.size()) {}

    solve_options options;
    method_list methods;

    /// Lays A out, renumbered if that pays, and sets up the first method that can be. Those that
    /// are set up later expect the same numbering.
    [[nodiscard]] ready_method start(const sparse_storage& a) {
        const csr_arrays arrays = a.arrays();
        const bool has_amg = innermost_preconditioner(methods[0]).name() == "amg";
        const auto compiling = has_amg ? compile_ahead_for_amg(a, methods.block_size) : nullptr;
        const layout_ptr renumbered = renumbered_for(methods, arrays);
        is_renumbered_ = renumbered != nullptr;
        return first_that_sets_up(a, renumbered ? renumbered : method_builder::layout_for(arrays));
    }

    /// For the values that A has now, which rule nothing out yet.
    void choose_methods(const sparse_storage& a) {
        methods.choose(a);
        is_ruled_out_.assign(methods.size(), false);
    }

    [[nodiscard]] bool is_ruled_out(std::size_t place) const { return is_ruled_out_[place]; }

    /// Those after `place` come first, since they are sturdier.
    [[nodiscard]] std::vector<std::size_t> untried_beside(std::size_t place) const {
        std::vector<std::size_t> places;
        for (std::size_t k = 1; k < methods.size(); ++k)
            if (const std::size_t other = (place + k) % methods.size(); !is_ruled_out_[other])
                places.push_back(other);
        return places;
    }

    void tell(solve_event event, std::string_view text) const {
        if (options.log) options.log(event, text);
    }

    /// Empty if it cannot be made. Only with `is_last` is the reason thrown.
    [[nodiscard]] std::optional<ready_method> try_set_up(std::size_t place, const sparse_storage& a,
                                                         const layout_ptr& fast, bool is_last) {
        constexpr double longest_factorisation = 300; // seconds
        tell(solve_event::trying, to_string(methods[place]));
        try {
            return set_up(place, a, fast, builder_, longest_factorisation);
        } catch (const pivot_error& failure) {
            const std::string advice = advice_on_pivot(methods[place], methods.survey);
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

    [[nodiscard]] ready_method first_that_sets_up(const sparse_storage& a, const layout_ptr& fast) {
        for (std::size_t place = 0;; ++place)
            if (const auto ready = try_set_up(place, a, fast, place + 1 == methods.size()))
                return *ready;
    }

    /// Logs nothing. Throws time_model::too_slow if its factors would take longer than `seconds`.
    [[nodiscard]] ready_method direct_within(double seconds, std::size_t place,
                                             const sparse_storage& a, const layout_ptr& fast) {
        return set_up(place, a, fast, {}, seconds);
    }

private:
    /// A direct solver that was chosen may take `seconds` to factorise, and then leaves the
    /// incomplete factors after it nothing to add.
    [[nodiscard]] ready_method set_up(std::size_t place, const sparse_storage& a,
                                      const layout_ptr& fast, method_builder builder,
                                      double seconds) {
        const bool is_direct = methods.is_chosen(place, "direct");
        const collective* const ranks = row_space(a.pattern).ranks();
        const auto review = time_model(a.pattern, methods.block_size).review_within(seconds);
        if (is_direct) builder.review = review;
        // Only the library's errors can pass from rank to rank.
        if (is_direct && ranks != nullptr)
            builder.review = [review](const factor_summary& factors) {
                try {
                    review(factors);
                } catch (const time_model::too_slow&) {
                    fail<out_of_memory>({"its factors are too large for one rank"});
                }
            };
        const method_settings method(methods[place]);
        ready_method ready{
            place, is_renumbered_
                       ? renumbered_solver::make(builder, method, a, fast, options)
                       : together(ranks, [&] { return builder.solver(method, a, fast, options); })};
        for (std::size_t other = 0; is_direct && other < methods.size(); ++other)
            if (methods.is_chosen(other, "ilut")) is_ruled_out_[other] = true;
        return ready;
    }

    method_builder builder_;
    bool is_renumbered_ = false;
    std::vector<bool> is_ruled_out_;
};

} // namespace sparsecl::detail
