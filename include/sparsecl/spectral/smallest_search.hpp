// Runs LOBPCG. Unless the user has a preconditioner, it starts with multigrid, and turns to the
// Cholesky factors of a shifted matrix where those will be quicker.
#pragma once

#include "../automatic/method_builder.hpp"
#include "../automatic/time_model.hpp"
#include "../operations/survey.hpp"
#include "lobpcg.hpp"
#include "pair_test.hpp"

namespace sparsecl::detail::spectral {

class smallest_search {
public:
    /// `users` may be null. Waits.
    smallest_search(const pencil& given, const matrix_survey& survey, const eigen_options& options,
                    const operator_ptr& users, const given_data& data)
        : pencil_(given), options_(options), test_(options, given), is_chosen_(!users) {
        if (users) {
            name_ = "the given preconditioner";
            preconditioner_ = make_block_operator(
                given.k()->shape(), [users, unit = given.k_unit()](const auto& r, const auto& z) {
                    users->apply(r, z, unit);
                });
            return;
        }
        const std::size_t nodes = data.coordinates ? data.coordinates->rows : 0;
        block_size_ = nodes != 0 ? given.rows / nodes : block_size_of(given.k()->csr());
        if (survey.may_be_definite() && survey.has_positive_diagonal)
            try_multigrid(near_null_vectors(data, given.rows));
    }

    /// Waits.
    search_result run() {
        lobpcg method(pencil_, options_.count);
        std::size_t iterations = 0;
        for (; iterations < options_.max_iterations; ++iterations) {
            const pair_test::progress now = test_.progress_of(method.current().pairs);
            trend_.note(now.excess);
            if (now.excess <= 1 || (now.is_near_rounding && trend_.has_stalled())) break;
            if (is_chosen_) turn_to_factors_if_quicker(method.current().pairs, iterations);
            method.iterate(preconditioner_);
        }
        return {method.current(), iterations, "LOBPCG with " + name_};
    }

private:
    void try_multigrid(const std::optional<dense_block>& near_null) {
        // Without a small shift, the cycle would leave out the zero modes that are to be found.
        constexpr double least_shifts = 64;
        try {
            preconditioner_ =
                make_amg(pencil_.shifted(-least_shifts * pencil_.least_shift(0)),
                         {.block_size = block_size_}, near_null ? &*near_null : nullptr);
            name_ = "multigrid";
        } catch (const pivot_error&) { // the factors of a shifted matrix will follow
        }
    }

    /// The time that the iterations still to come are worth. An early rate says little, so they
    /// count as at most twice those so far, unless they will not get there at all.
    [[nodiscard]] double seconds_to_come(const time_model& model, std::size_t width,
                                         std::size_t iterations) const {
        constexpr std::size_t first_forecast = 200;
        constexpr double longest_factorisation = 300;
        const double rest = trend_.forecast();
        if (iterations >= std::min(first_forecast, options_.max_iterations / 2) &&
            rest > static_cast<double>(options_.max_iterations - iterations))
            return longest_factorisation;
        // An iteration takes about as long as one of CG for every fourth vector.
        return std::min(rest, 2 * static_cast<double>(iterations)) * static_cast<double>(width) /
               4 * model.iteration(false);
    }

    void turn_to_factors_if_quicker(std::span<const measured_pair> pairs, std::size_t iterations) {
        constexpr std::size_t shortest_trial = 20;
        const double lowest = pairs.front().value.real();
        const double spread = pairs.back().value.real() - lowest;
        const double distance = std::max(spread / 100, pencil_.least_shift(lowest));
        // Other factors help only if their shift can be much nearer.
        if (trend_.looks() < shortest_trial || (shift_ && lowest - *shift_ < 100 * distance))
            return;
        const time_model model(pencil_.k()->pattern, block_size_);
        const double seconds = seconds_to_come(model, pairs.size(), iterations);
        if (seconds < model.analysis() + factorisation_seconds_) return;
        direct_request request{direct_method::cholesky};
        request.review = model.review_within(seconds);
        try {
            // Ritz values lie above the eigenvalues, so at first zero is the better guess.
            factorise_below(shift_ ? lowest : std::min(lowest, 0.0), distance, request);
            trend_ = {};
        } catch (const time_model::too_slow& refusal) {
            factorisation_seconds_ = 2 * refusal.seconds;
        } catch (const out_of_memory&) {
            is_chosen_ = false;
        } catch (const std::bad_alloc&) {
            is_chosen_ = false;
        }
    }

    /// Cholesky's method succeeds just if the shift lies below all eigenvalues.
    void factorise_below(double value, double distance, const direct_request& request) {
        constexpr int most_tries = 12;
        for (int tries = 0; tries < most_tries; ++tries, distance *= 8) {
            if (shift_ && value - distance <= *shift_) return;
            try {
                preconditioner_ = make_factors(pencil_.shifted(value - distance), request);
                shift_ = value - distance;
                name_ = "Cholesky factors";
                return;
            } catch (const pivot_error&) {
            }
        }
        is_chosen_ = false;
    }

    const pencil& pencil_;
    const eigen_options& options_;
    pair_test test_;
    /// Whether the preconditioner may still change.
    bool is_chosen_;
    operator_ptr preconditioner_;
    std::string name_ = "no preconditioner";
    std::size_t block_size_ = 1;
    std::optional<double> shift_;
    /// 0 until an analysis has shown it.
    double factorisation_seconds_ = 0;
    /// Of the iterations with this preconditioner.
    excess_trend trend_;
};

} // namespace sparsecl::detail::spectral
