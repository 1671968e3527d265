// What an iterative solve is asked for, and what it reports.
#pragma once

#include "null_space.hpp"

#include <functional>

namespace sparsecl {

/// A solve has converged only if its scaled residual is within this multiple of the tolerance.
inline constexpr double scaled_residual_slack = 4;

/// What linear_solver and solve() tell their log of, each with a text.
enum class solve_event : std::uint8_t {
    trying,  ///< a method, as settings
    set_up,  ///< multigrid's levels, or a direct solver's factors
    gave_up, ///< why the latest method failed
};

struct solve_options {
    /// For the 2-norm of b - A x, relative to that of b.
    double tolerance = 1e-8;
    std::size_t max_iterations = 10'000;
    /// For that norm itself. Meeting either tolerance is enough.
    double absolute_tolerance = 0;
    /// The iterations after which gmres and fgmres start afresh, up to 1000.
    std::size_t restart = 30;
    /// The s of IDR(s), up to 16.
    std::size_t shadow_vectors = 4;
    /// If false, the solve starts from zero, whatever x holds.
    bool warm_start = true;
    bool record_history = false;
    /// Vectors that A maps to zero. x is kept orthogonal to them.
    sparsecl::null_space null_space{};
    /// Is told the solver's estimate of the relative residual after each iteration, and returns
    /// whether to go on. The solver then waits in each iteration.
    std::function<bool(std::size_t iterations, double residual)> monitor{};
    /// For linear_solver and solve(), which may try several methods.
    std::function<void(solve_event event, std::string_view text)> log{};
    /// For several right sides: a tolerance for each, in place of `tolerance`.
    std::vector<double> column_tolerances{};
};

namespace detail {

/// Single precision cannot reach the default.
inline double usual_tolerance(type_tag value) {
    return value.needs_fp64() ? solve_options{}.tolerance : 1e-4;
}

/// Throws if GMRES cannot take it.
inline std::size_t checked_restart(const solve_options& options) {
    constexpr std::size_t longest = 1000;
    if (options.restart == 0 || options.restart > longest)
        fail<invalid_argument>(
            {"the restart must be from 1 to ", longest, ", not ", options.restart});
    return options.restart;
}

} // namespace detail

enum class solve_status {
    converged,       ///< the true residual meets a tolerance, and so does the scaled one
    iteration_limit, ///< max_iterations came first
    breakdown,       ///< the matrix or the preconditioner does not suit the method
    stagnation,      ///< the true residual no longer falls
    not_finite,      ///< NaN or infinity in the input or on the way
    stopped,         ///< by the monitor
    divergence,      ///< the residual has grown, with no sign of coming back
};

constexpr std::string_view to_string(solve_status status) {
    switch (status) {
    case solve_status::converged: return "converged";
    case solve_status::iteration_limit: return "iteration limit";
    case solve_status::breakdown: return "breakdown";
    case solve_status::stagnation: return "stagnation";
    case solve_status::stopped: return "stopped";
    case solve_status::divergence: return "divergence";
    default: return "not finite";
    }
}

struct solve_report {
    solve_status status = solve_status::converged;
    std::size_t iterations = 0;
    /// The 2-norm of b - A x over that of b, computed afresh from the returned x.
    double residual = 0;
    /// With record_history: that residual at the start, then its estimate after each iteration.
    std::vector<double> history{};
    /// The same as `residual`, with each equation divided by the 2-norm of its row of A.
    double scaled_residual = 0;
    /// From linear_solver and solve(): the settings that gave x and, if it has not converged, the
    /// likely cause with what to try.
    std::string method{};
    std::string advice{};
    /// From a direct solver: |b - A x| / (|A| |x| + |b|) in the infinity norm.
    double backward_error = 0;

    [[nodiscard]] bool converged() const { return status == solve_status::converged; }
};

} // namespace sparsecl
