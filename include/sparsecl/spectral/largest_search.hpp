// Finds the largest eigenvalues of a Hermitian pencil by Lanczos' method. Where they lie too close
// together for that, a shift just above them draws them apart.
#pragma once

#include "../automatic/time_model.hpp"
#include "krylov_search.hpp"

namespace sparsecl::detail::spectral {

class largest_search {
public:
    largest_search(const pencil& given, const eigen_options& options)
        : pencil_(given), options_(options), test_(options, given),
          model_(given.k_stored().pattern, 1) {}

    /// Waits.
    [[nodiscard]] search_result run() const {
        if (pencil_.ranks != nullptr) return by_lanczos(options_.max_iterations);
        // The first trial takes a few times as long as the direct solver's analysis would.
        const auto trial = static_cast<std::size_t>(
            std::max(300.0, 2 * model_.analysis() / model_.iteration(false)));
        if (options_.max_iterations < 2 * trial) return by_lanczos(options_.max_iterations);
        search_result first = by_lanczos(trial);
        if (first.iterations < trial || converged_of(first) == options_.count) return first;
        const std::size_t left = options_.max_iterations - first.iterations;
        std::optional<search_result> second;
        try { // without the shift's factors, Lanczos has to do it alone
            second = with_shift(first, left);
        } catch (const time_model::too_slow&) {
        } catch (const pivot_error&) {
        } catch (const out_of_memory&) {
        } catch (const std::bad_alloc&) {
        }
        if (!second) second = by_lanczos(left);
        second->iterations += first.iterations;
        return *second;
    }

private:
    [[nodiscard]] search_result by_lanczos(std::size_t most_iterations) const {
        eigen_options own = options_;
        own.max_iterations = most_iterations;
        search_result result =
            krylov_search(pencil_, own, [](complex_number value) { return -value.real(); }, {})
                .run();
        result.factors = nullptr; // to make room for those of a shift
        return result;
    }

    /// Counted from the largest.
    [[nodiscard]] std::size_t converged_of(const search_result& result) const {
        std::size_t count = 0;
        while (count < options_.count && test_.has_converged(result.found.pairs[count])) ++count;
        return count;
    }

    /// Keeps the pairs that have converged, and finds the others below a shift. None unless the
    /// inertia shows that just the kept ones lie above it.
    [[nodiscard]] std::optional<search_result> with_shift(const search_result& first,
                                                          std::size_t most_iterations) const {
        const std::size_t kept = converged_of(first);
        const measured_pair& next = first.found.pairs[kept];
        double shift = next.value.real() + 2 * next.residual / next.of_mass;
        if (kept != 0)
            shift = std::min(
                shift, std::midpoint(next.value.real(), first.found.pairs[kept - 1].value.real()));
        direct_request request{direct_method::ldlt};
        request.review =
            model_.review_within(static_cast<double>(most_iterations) * model_.iteration(false));
        const operator_ptr factors = make_factors(pencil_.shifted(shift), request);
        if (inertia_of(*factors).positive != kept) return {};

        eigen_options own = options_;
        own.count -= kept;
        own.max_iterations = most_iterations;
        const auto from_below = [shift](complex_number value) {
            return value.real() < shift ? shift - value.real() : HUGE_VAL;
        };
        search_result rest = krylov_search(pencil_, own, from_below, shift, factors).run();
        const dense_block all = packed_copy(first.found.x);
        copy_block(columns_of(rest.found.x, 0, own.count), columns_of(all, kept, own.count));
        rest.found = pencil_.measure(all, options_.count);
        return rest;
    }

    const pencil& pencil_;
    const eigen_options& options_;
    pair_test test_;
    time_model model_;
};

} // namespace sparsecl::detail::spectral
