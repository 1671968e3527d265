// Conjugate gradients with one all-reduce an iteration, which travels while the preconditioner and
// the product run (Ghysels and Vanroose, "Hiding global synchronization latency in the
// preconditioned Conjugate Gradient algorithm", 2014).
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

std::shared_ptr<method> make_pipelined_cg(const linear_system& system);

inline constexpr method_definition pipelined_cg_definition{method_kind::symmetric,
                                                           make_pipelined_cg};

} // namespace detail

/// As cg. It moves more vectors, so it pays only on many ranks with few rows each.
inline constexpr detail::solver<detail::pipelined_cg_definition> pipelined_cg;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "pipelined_cg.ipp"
#endif
