// Restarted GMRES, for any square matrix (Saad and Schultz, "GMRES: a generalized minimal residual
// algorithm", 1986), and its flexible form (Saad, "A flexible inner-outer preconditioned GMRES
// algorithm", 1993).
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

std::shared_ptr<method> make_gmres(const linear_system& system);
std::shared_ptr<method> make_fgmres(const linear_system& system);

inline constexpr method_definition gmres_definition{
    method_kind::general, make_gmres, {fgmres_in_lock_step, 64}};
inline constexpr method_definition fgmres_definition{
    method_kind::general, make_fgmres, {fgmres_in_lock_step, 64}};

} // namespace detail

/// gmres(a, b, x, options) or gmres(a, b, x, m, options)
inline constexpr detail::solver<detail::gmres_definition> gmres;
/// The same for an m that varies between calls, such as another solver. It keeps twice the vectors.
inline constexpr detail::solver<detail::fgmres_definition> fgmres;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "gmres.ipp"
#endif
