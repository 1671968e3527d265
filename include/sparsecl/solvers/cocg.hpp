// Conjugate orthogonal conjugate gradients, for complex symmetric matrices such as Helmholtz's (Van
// der Vorst and Melissen, "A Petrov-Galerkin type method for solving Ax = b, where A is symmetric
// complex", 1990). An iteration takes one product.
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

std::shared_ptr<method> make_cocg(const linear_system& system);

inline constexpr method_definition cocg_definition{
    method_kind::symmetric, make_cocg, {cocg_in_lock_step, 20}};

} // namespace detail

/// cocg(a, b, x, options) or cocg(a, b, x, m, options). A and M must equal their transposes.
inline constexpr detail::solver<detail::cocg_definition> cocg;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "cocg.ipp"
#endif
