// What a batch_solver tells of each system.
#pragma once

#include "../solvers/solve_report.hpp"

namespace sparsecl {

/// As a solve_report, but small enough for millions.
struct batch_report {
    solve_status status;
    /// For LU, the eliminations: one, and another for each step of refinement.
    std::uint32_t iterations;
    float residual;
    float scaled_residual;

    [[nodiscard]] bool converged() const { return status == solve_status::converged; }
};

} // namespace sparsecl
