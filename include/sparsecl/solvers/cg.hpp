// Conjugate gradients, for symmetric or Hermitian matrices that are definite (Hestenes and Stiefel,
// "Methods of conjugate gradients for solving linear systems", 1952).
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

std::shared_ptr<method> make_cg(const linear_system& system);

inline constexpr method_definition cg_definition{
    method_kind::symmetric, make_cg, {cg_in_lock_step, 24}};

} // namespace detail

/// cg(a, b, x, options) or cg(a, b, x, m, options). M must be symmetric and definite too, though it
/// may vary a little between calls. Without m, a matrix whose rows' norms differ widely is first
/// tried with a diagonal scaling of both sides.
inline constexpr detail::solver<detail::cg_definition> cg;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "cg.ipp"
#endif
