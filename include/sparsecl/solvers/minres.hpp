// MINRES, for symmetric or Hermitian matrices, definite or not (Paige and Saunders, "Solution of
// sparse indefinite systems of linear equations", 1975).
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

std::shared_ptr<method> make_minres(const linear_system& system);

inline constexpr method_definition minres_definition{method_kind::symmetric, make_minres};

} // namespace detail

/// minres(a, b, x, options) or minres(a, b, x, m, options). M must be positive definite.
inline constexpr detail::solver<detail::minres_definition> minres;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "minres.ipp"
#endif
