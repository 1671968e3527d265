// Solves for the columns of a dense B: together where that succeeds, and else each alone.
#pragma once

#include "right_side.hpp"

namespace sparsecl::detail {

/// Gives a report to those that it brings to convergence, and leaves the others as they were.
using joint_solve = std::function<void(std::span<right_side>)>;
using lone_solve = std::function<solve_report(const right_side&)>;

/// Each has its column's tolerance. Throws unless there is one for each, or none.
std::vector<solve_options> options_by_column(const solve_options& options, std::size_t columns);

/// For a user's B and X, which may overlap. What `jointly` leaves unsolved goes to `alone`, so a
/// column that fails has been through all the safeguards of a single solve, and spoils no other.
std::vector<solve_report> solve_columns(const collective* ranks, const dense_block& b,
                                        const dense_block& x, const solve_options& options,
                                        const joint_solve& jointly, const lone_solve& alone);

/// A joint_solve by a method's lock_step_form, if it has one and that pays.
void solve_in_lock_step(const method_definition& chosen, const operator_ptr& a,
                        const operator_ptr& m, std::span<right_side> sides,
                        const fallback_test& fallback);

/// By one method.
std::vector<solve_report> check_and_solve_columns(const method_definition& chosen,
                                                  const operator_ptr& a, const dense_block& b,
                                                  const dense_block& x, const operator_ptr& m,
                                                  const solve_options& options);

/// For a solver that serves as an operator. An input that is not finite leaves x alone, and must
/// still show in the result.
void pass_on_not_finite(std::span<const solve_report> reports, const dense_block& x);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "several_sides.ipp"
#endif
