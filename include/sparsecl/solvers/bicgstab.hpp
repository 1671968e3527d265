// BiCGStab, for any square matrix (Van der Vorst, "Bi-CGSTAB: a fast and smoothly converging
// variant of Bi-CG", 1992). An iteration takes two products.
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

std::shared_ptr<method> make_bicgstab(const linear_system& system);

inline constexpr method_definition bicgstab_definition{
    method_kind::general, make_bicgstab, {bicgstab_in_lock_step, 20}};

} // namespace detail

/// bicgstab(a, b, x, options) or bicgstab(a, b, x, m, options)
inline constexpr detail::solver<detail::bicgstab_definition> bicgstab;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "bicgstab.ipp"
#endif
