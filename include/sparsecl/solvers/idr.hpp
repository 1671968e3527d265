// IDR(s), for any square matrix (Van Gijzen and Sonneveld, "Algorithm 913: an elegant IDR(s)
// variant that efficiently exploits biorthogonality properties", 2011). An iteration takes one
// product.
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

std::shared_ptr<method> make_idr(const linear_system& system);

inline constexpr method_definition idr_definition{method_kind::general, make_idr};

} // namespace detail

/// idr(a, b, x, options) or idr(a, b, x, m, options)
inline constexpr detail::solver<detail::idr_definition> idr;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "idr.ipp"
#endif
