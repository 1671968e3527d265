// Runs LOBPCG. Unless the user has a preconditioner, it starts with multigrid, and turns to the
// Cholesky factors of a shifted matrix where those will be quicker. Where it may have missed an
// eigenvalue, it counts them. Across processes it has no factors, and gives up where it would turn
// to them for good.
#pragma once

#include "../amg/amg.hpp"
#include "../automatic/data_steps.hpp"
#include "../automatic/time_model.hpp"
#include "../operations/survey.hpp"
#include "../orderings/block_size.hpp"
#include "../preconditioners/local_inverse.hpp"
#include "krylov_search.hpp"
#include "lobpcg.hpp"
#include "sturm_check.hpp"

namespace sparsecl::detail::spectral {

class smallest_search {
public:
    /// `users` may be null. Waits.
    smallest_search(const pencil& given, const matrix_survey& survey, const eigen_options& options,
                    const operator_ptr& users, const given_data& data)
        : pencil_(given), options_(options), test_(options, given), is_chosen_(!users) {
        if (given.m() && (survey.has_zero_on_diagonal || survey.has_negative_diagonal))
            require_stiffness_without_mass();
        if (users) {
            name_ = "the given preconditioner";
            preconditioner_ = make_block_operator(
                given.k()->shape(), [users, unit = given.k_unit()](const auto& r, const auto& z) {
                    users->apply(r, z, unit);
                });
            return;
        }
        block_size_ = data.coordinates ? unknowns_by(*data.coordinates, given.indices)
                                       : block_size_of(given.k_stored().csr());
        if (survey.may_be_definite() && survey.has_positive_diagonal)
            try_multigrid(near_null_vectors(data, given.indices));
    }

    /// Waits.
    search_result run() {
        search_result result;
        try {
            result = by_lobpcg();
        } catch (const basis_is_full& failure) {
            if (!pencil_.m()) throw;
            return krylov_search(pencil_, options_, lowest_first, 0)
                .run_in_range_of_mass(failure.columns);
        }
        // Lanczos' vectors are free of the rough errors at which LOBPCG can stall.
        if (shift_ && claims_of(result).size() < options_.count &&
            result.iterations < options_.max_iterations)
            if (search_result other = by_lanczos(result.iterations);
                claims_of(other).size() > claims_of(result).size())
                result = std::move(other);
        try {
            if (!together(pencil_.ranks, [&] { return may_have_missed_one(); })) return result;
            if (pencil_.ranks == nullptr && (is_complete(result) || repairs(result))) return result;
        } catch (const out_of_memory&) { // so the count is unknown
        }
        for (measured_pair& pair : result.found.pairs) pair.error = HUGE_VAL;
        result.method += "; no count of the eigenvalues confirms that these are the lowest";
        return result;
    }

private:
    static double lowest_first(complex_number value) { return value.real(); }

    /// An unknown without mass needs a positive stiffness, or the Rayleigh quotient has no minimum.
    void require_stiffness_without_mass() const {
        const double far_below = -std::pow(pencil_.type.unit_roundoff(), -2);
        const matrix_survey kind = survey(pencil_.shifted(far_below), {});
        if (kind.has_zero_on_diagonal || kind.has_negative_diagonal) refuse_massless_motion();
    }

    search_result by_lobpcg() {
        // Rounding in Rayleigh-Ritz can also leave a floor far above that of K x.
        constexpr std::size_t longest_wait = 50;
        lobpcg method(pencil_, options_.count);
        std::size_t iterations = 0;
        excess_trend overall;
        for (std::size_t last_descent = 0; iterations < options_.max_iterations; ++iterations) {
            const std::span<const measured_pair> pairs = method.current().pairs;
            const pair_test::progress now = test_.progress_of(pairs);
            trend_.note(now.excess);
            overall.note(now.excess);
            if (has_descended(pairs.first(options_.count))) last_descent = iterations;
            if (now.excess <= 1 || (now.is_near_rounding && trend_.has_stalled()) ||
                (iterations > last_descent + longest_wait && overall.has_stalled(longest_wait)))
                break;
            if (pencil_.ranks != nullptr && is_hopeless(iterations)) break;
            if (is_chosen_ && pencil_.ranks == nullptr)
                turn_to_factors_if_quicker(pairs, iterations);
            method.iterate(preconditioner_);
        }
        return {method.current(), iterations, "LOBPCG with " + name_};
    }

    /// With the Cholesky factors, after so many `earlier` iterations.
    [[nodiscard]] search_result by_lanczos(std::size_t earlier) const {
        eigen_options rest = options_;
        rest.max_iterations -= earlier;
        search_result result =
            krylov_search(pencil_, rest, lowest_first, shift_, preconditioner_).run();
        result.iterations += earlier;
        return result;
    }

    /// Whether the sum of the values has reached a new low, by more than its rounding.
    bool has_descended(std::span<const measured_pair> pairs) {
        double sum = 0;
        double rounding = 0;
        for (const measured_pair& pair : pairs) {
            sum += pair.value.real();
            rounding += test_.most_rounding(pair) / pair.of_mass;
        }
        if (!(sum + rounding < least_sum_)) return false;
        least_sum_ = sum;
        return true;
    }

    /// The pairs up to the last that has converged. Those after it make no claim.
    [[nodiscard]] std::span<const measured_pair> claims_of(const search_result& result) const {
        const pair_test test = test_.among(result.found.pairs);
        std::size_t count = options_.count;
        while (count != 0 && !test.has_converged(result.found.pairs[count - 1])) --count;
        return std::span(result.found.pairs).first(count);
    }

    /// The start has little of a far stiffer part's modes, so the others can converge before those
    /// show.
    [[nodiscard]] bool may_have_missed_one() const {
        return has_indefinite_cycle_ ||
               contrast_of(pencil_) > 1 / std::cbrt(pencil_.type.unit_roundoff());
    }

    [[nodiscard]] bool is_complete(const search_result& result) const {
        const std::span<const measured_pair> claims = claims_of(result);
        return claims.empty() || are_the_lowest(claims, pencil_, test_);
    }

    /// Searches again by inverse iteration from below the spectrum, which leaves no mode out.
    /// Returns whether the result is then complete.
    bool repairs(search_result& result) {
        const double lowest = result.found.pairs.front().value.real();
        factorise_below(std::min(lowest, 0.0), std::max(std::abs(lowest), pencil_.least_shift(0)),
                        {direct_method::cholesky});
        if (!shift_) return false;
        result = by_lanczos(result.iterations);
        return is_complete(result);
    }

    void try_multigrid(const std::optional<dense_block>& near_null) {
        // A cycle for K itself would leave out the zero modes that are wanted. So it is built for
        //     K + shift M + share diag(K),
        // whose last term lifts those of a stiff part above its rounding.
        constexpr double least_shifts = 64;
        const type_tag type = pencil_.type;
        const csr_storage lifted(add_matrices(
            scalar::of(type, 1), pencil_.shifted(-least_shifts * pencil_.least_shift(0)).arrays(),
            scalar::of(type, 8 * rounding_level(type)),
            pencil_.diagonal_with(pencil_.k_stored().diagonal())));
        try {
            preconditioner_ =
                make_amg(lifted, {.block_size = block_size_}, near_null ? &*near_null : nullptr);
            name_ = "multigrid";
            // Such a cycle damps the modes far below zero, as the inverse itself would.
            has_indefinite_cycle_ = !has_definite_levels(*preconditioner_);
        } catch (const pivot_error&) { // the factors of a shifted matrix will follow
        }
    }

    /// Whether the iterations that are left will not be enough.
    [[nodiscard]] bool is_hopeless(std::size_t iterations) const {
        constexpr std::size_t first_forecast = 200;
        return iterations >= std::min(first_forecast, options_.max_iterations / 2) &&
               trend_.forecast() > static_cast<double>(options_.max_iterations - iterations);
    }

    /// The time that the iterations still to come are worth. An early rate says little, so they
    /// count as at most twice those so far, unless they will not get there at all.
    [[nodiscard]] double seconds_to_come(const time_model& model, std::size_t width,
                                         std::size_t iterations) const {
        constexpr double longest_factorisation = 300;
        if (is_hopeless(iterations)) return longest_factorisation;
        // An iteration takes about as long as one of CG for every fourth vector.
        return std::min(trend_.forecast(), 2 * static_cast<double>(iterations)) *
               static_cast<double>(width) / 4 * model.iteration(false);
    }

    void turn_to_factors_if_quicker(std::span<const measured_pair> pairs, std::size_t iterations) {
        constexpr std::size_t shortest_trial = 20;
        const double lowest = pairs.front().value.real();
        const double spread = pairs.back().value.real() - lowest;
        const double distance = std::max(spread / 100, pencil_.least_shift(lowest));
        // Other factors help only if their shift can be much nearer.
        if (trend_.looks() < shortest_trial || (shift_ && lowest - *shift_ < 100 * distance))
            return;
        const time_model model(pencil_.k_stored().pattern, block_size_);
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
        constexpr int most_tries = 24;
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
    bool has_indefinite_cycle_ = false;
    operator_ptr preconditioner_;
    std::string name_ = "no preconditioner";
    std::size_t block_size_ = 1;
    std::optional<double> shift_;
    /// 0 until an analysis has shown it.
    double factorisation_seconds_ = 0;
    /// Of the iterations with this preconditioner.
    excess_trend trend_;
    double least_sum_ = HUGE_VAL;
};

} // namespace sparsecl::detail::spectral
