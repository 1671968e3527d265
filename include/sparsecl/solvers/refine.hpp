// Iterative refinement: corrects x with a rough solver, and gives up after nine steps in a row that
// bring no lower residual.
#pragma once

#include "solver.hpp"

namespace sparsecl {
namespace detail {

std::shared_ptr<method> make_refine(const linear_system& system);

inline constexpr method_definition refine_definition{method_kind::general, make_refine, {}, true};

} // namespace detail

/// refine(a, b, x, m, options), where m(r, z) solves A z = r roughly, usually in single precision.
inline constexpr detail::solver<detail::refine_definition> refine;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "refine.ipp"
#endif
