// Checks a system, and solves it by one method: scaled first if its rows are unlike.
#pragma once

#include "linear_system.hpp"

namespace sparsecl::detail {

void require_tolerances(const solve_options& options);

/// Checks what all methods need, and completes the system.
void check_system(linear_system& system);

/// Where the rows are unlike, tries the scaled system first. If that fails, the user's own gets the
/// remaining iterations: a few matrices are harder scaled, and a b that is out of reach is to leave
/// the least residual in the user's units.
solve_report solve_system(linear_system& system, method_maker make);

/// If `a` spans several processes, b and x are this one's parts.
solve_report check_and_solve(const method_definition& chosen, const operator_ptr& a,
                             const strided& b, const strided& x, const operator_ptr& m,
                             const solve_options& options, const fallback_test& fallback = {});

/// Of a matrix, or of a callable that was given with one.
operator_ptr adjoint_of(const operator_ptr& a);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "solve_system.ipp"
#endif
