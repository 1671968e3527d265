// LSQR, which minimises the residual for a matrix of any shape (Paige and Saunders, "LSQR: an
// algorithm for sparse linear equations and sparse least squares", 1982).
#pragma once

#include "solver.hpp"

namespace sparsecl {

/// A callable operator for lsqr, which also needs adjoint(y, x) to set x = A^H y.
template <class Forward, class Adjoint>
struct operator_pair {
    Forward forward;
    Adjoint adjoint;

    template <class Value>
    requires detail::callable_on<const Forward, Value>
    void operator()(const vector<Value>& x, vector<Value>& y) const { forward(x, y); }
};

template <class Forward, class Adjoint>
operator_pair(Forward, Adjoint) -> operator_pair<Forward, Adjoint>;

namespace detail {

std::shared_ptr<method> make_lsqr(const linear_system& system);

inline constexpr method_definition lsqr_definition{
    method_kind::least_squares, make_lsqr, {}, false, adjoint_of};

} // namespace detail

/// lsqr(a, b, x, options) or lsqr(a, b, x, m, options), where m is positive definite and
/// approximates the inverse of A^H A.
inline constexpr detail::solver<detail::lsqr_definition> lsqr;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "lsqr.ipp"
#endif
