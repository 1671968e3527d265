// Unless a matrix is normal, a small residual does not make an eigenvalue right. With its left
// vector y, the error is y^H r / y^H M x to first order (Wilkinson, "The algebraic eigenvalue
// problem", 1965, chapter 2). A search on the adjoint pencil finds those vectors.
#pragma once

#include "krylov_search.hpp"

namespace sparsecl::detail::spectral {

class left_check {
public:
    /// Waits.
    left_check(const pencil& given, const eigen_options& options, const pair_test& test,
               search_result& right)
        : adjoint_(given.adjoint()), options_(options), test_(test), right_(right),
          m_x_(image_of(given.m(), right.found.x)) {}

    /// Gives each pair its condition and its error. Copies of one eigenvalue can crowd another out
    /// of a search, which the next then finds. Waits.
    void run() {
        for (std::size_t j = 0; j < pairs().size(); ++j) {
            if (test_.has_converged(pairs()[j])) pending_.push_back(j);
            pairs()[j].condition = pairs()[j].error = HUGE_VAL;
        }
        while (!pending_.empty()) {
            judge_by(left_pairs());
            if (std::erase_if(pending_, [&](auto j) { return pairs()[j].error != HUGE_VAL; }) == 0)
                return;
        }
    }

private:
    [[nodiscard]] std::span<measured_pair> pairs() const { return right_.found.pairs; }

    [[nodiscard]] measured_block left_pairs() const {
        eigen_options own = options_;
        own.count = 0;
        for (auto at = pending_.begin(); at != pending_.end(); ++at) {
            const auto is_copy = [&](auto j) {
                return test_.may_be_equal(pairs()[*at], pairs()[j]);
            };
            if (std::cmp_less(std::count_if(pending_.begin(), at, is_copy), quad)) ++own.count;
        }
        const auto distance = [this](complex_number value) {
            double least = HUGE_VAL;
            for (const std::size_t j : pending_)
                least = std::min(least, std::abs(std::conj(value) - pairs()[j].value));
            return least;
        };
        return krylov_search(adjoint_, own, distance, right_.shift, right_.factors,
                             direct_form::adjoint)
            .run()
            .found;
    }

    /// M x is orthogonal to the left vectors of other eigenvalues, so its own is the nearest.
    void judge_by(const measured_block& left) {
        const small_matrix along_mass = inner_products(adjoint_.ranks, left.x, m_x_);
        const small_matrix along_residual =
            inner_products(adjoint_.ranks, left.x, right_.found.residuals);
        const std::vector<double> norms = column_norms(adjoint_.ranks, left.x);
        for (std::size_t i = 0; i < left.pairs.size(); ++i) {
            if (!test_.has_converged(left.pairs[i])) continue;
            for (const std::size_t j : pending_) {
                measured_pair& pair = pairs()[j];
                const double condition = norms[i] * pair.of_mass / std::abs(along_mass(i, j));
                if (!(condition < pair.condition)) continue;
                pair.condition = condition;
                // Past this, the first order says nothing, and y^H M x may be no more than noise.
                const double noise =
                    std::max(test_.backward_error(pair), test_.backward_error(left.pairs[i]));
                if (condition * condition * noise <= 1)
                    pair.error = std::abs(along_residual(i, j) / along_mass(i, j));
            }
        }
    }

    const pencil adjoint_;
    const eigen_options& options_;
    const pair_test& test_;
    search_result& right_;
    const dense_block m_x_;
    /// The pairs with small residuals and no estimate of their errors yet.
    std::vector<std::size_t> pending_;
};

} // namespace sparsecl::detail::spectral
