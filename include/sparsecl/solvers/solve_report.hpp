// What an iterative solve is asked for, and what it reports.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace sparsecl {

struct solve_options {
    /// For the 2-norm of b - A x, relative to that of b.
    double tolerance = 1e-8;
    std::size_t max_iterations = 10'000;
    /// If set, is told the iterations so far and an estimate of the residual whenever the solver
    /// looks at them, which is every few iterations.
    std::function<void(std::size_t iterations, double residual)> progress{};
};

enum class solve_status {
    converged,       ///< the true residual meets the tolerance
    iteration_limit, ///< max_iterations came first
    breakdown,       ///< the matrix or the preconditioner does not suit the method
    stagnation,      ///< rounding keeps the true residual above the tolerance
    not_finite,      ///< NaN or infinity in the input or on the way
};

constexpr std::string_view to_string(solve_status status) {
    switch (status) {
    case solve_status::converged: return "converged";
    case solve_status::iteration_limit: return "iteration limit";
    case solve_status::breakdown: return "breakdown";
    case solve_status::stagnation: return "stagnation";
    default: return "not finite";
    }
}

struct solve_report {
    solve_status status = solve_status::converged;
    std::size_t iterations = 0;
    /// The 2-norm of b - A x over that of b, computed afresh from the returned x.
    double residual = 0;

    [[nodiscard]] bool converged() const { return status == solve_status::converged; }
};

} // namespace sparsecl
