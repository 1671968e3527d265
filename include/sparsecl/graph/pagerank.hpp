// PageRank by the power method.
#pragma once

#include "../dense/vector_operations.hpp"
#include "../opencl/profiling.hpp"
#include "../operations/extraction.hpp"
#include "../operations/spgemm.hpp"
#include "products.hpp"
#include "vector_operations.hpp"

namespace sparsecl {

struct pagerank_options {
    /// The chance that the walk follows an edge and does not jump.
    double damping = 0.85;
    /// For the 1-norm of an iteration's change. By default 1e-10, or 1e-6 in float, or wherever
    /// rounding keeps it from falling.
    std::optional<double> tolerance{};
    std::size_t max_iterations = 1000;
};

template <std::floating_point Real>
struct pagerank_result {
    /// They add up to 1.
    vector<Real> ranks;
    std::size_t iterations = 0;
    /// The 1-norm of the last iteration's change.
    double change = HUGE_VAL;
    bool converged = false;
};

/// A stored entry (i, j) is an edge from i to j, whatever its value. From a vertex without edges,
/// the walk jumps to any vertex. Waits.
template <std::floating_point Real = double, detail::sparse_format A>
[[nodiscard]] pagerank_result<Real> pagerank(const A& a, const pagerank_options& options = {}) {
    detail::require_square(a.rows(), a.cols(), "PageRank");
    if (detail::has_added_zeros(a)) return pagerank<Real>(without_added_zeros(a), options);
    const double tolerance = options.tolerance.value_or(std::same_as<Real, float> ? 1e-6 : 1e-10);
    if (!(options.damping >= 0 && options.damping <= 1))
        detail::fail<invalid_argument>({"the damping must be between 0 and 1"});
    if (!(tolerance >= 0)) detail::fail<invalid_argument>({"a tolerance must be 0 or more"});
    const profile_scope scope(a.context(), "pagerank");
    const detail::csr_pattern lent = detail::lend_pattern(a);
    const auto n = static_cast<Real>(std::max<std::size_t>(a.rows(), 1));
    const semiring pass_on(monoids::plus(), ops::first());
    const semiring distance(monoids::plus(), {"distance", "fabs(x - y)"});
    const unary_operator share("share", "x != 0 ? damping / x : 0", {{"damping", options.damping}});
    const unary_operator jump("jump", "x + rest", {{"rest", 0.0}});

    pagerank_result<Real> result{vector<Real>(a.context(), a.rows())};
    vector<Real> next(a.context(), a.rows());
    fill(result.ranks, 1 / n);
    multiply({monoids::plus(), ops::pair()}, a, result.ranks, next);
    const vector<Real> shares = map(share, next);
    while (!result.converged && result.iterations < options.max_iterations) {
        multiply(pass_on, elementwise_intersection(ops::times(), result.ranks, shares), a, next);
        // All that did not follow an edge is spread evenly.
        map(jump.with("rest", (1 - reduce(monoids::plus(), next)) / n), next, next);
        const double before = std::exchange(result.change, dot(distance, result.ranks, next));
        const bool is_rounding =
            !options.tolerance && options.damping < 1 && result.change >= before;
        result.converged = result.change <= tolerance || is_rounding;
        ++result.iterations;
        std::swap(result.ranks, next);
    }
    return result;
}

} // namespace sparsecl
