// What solvers ask of an operator and of a preconditioner.
#pragma once

#include "../formats/format.hpp"

namespace sparsecl::detail {

template <class F, class Value>
concept callable_on = requires(F& f, const vector<Value>& x, vector<Value>& y) {
    f(x, y);
};

template <class A, class Value>
concept matrix_of = sparse_format<std::remove_cvref_t<A>> && std::same_as<value_of<A>, Value>;

/// A sparse matrix, or anything that can be called as a(x, y) to set y = A x.
template <class A, class Value>
concept operator_on = matrix_of<A, Value> || callable_on<A, Value>;

template <class Value>
using single_of = std::conditional_t<is_complex<Value>, std::complex<float>, float>;

/// An operator that approximates A^-1. It may work in single precision.
template <class M, class Value>
concept preconditioner_for = operator_on<M, Value> || operator_on<M, single_of<Value>>;

/// As the library's own do.
template <class M>
concept tells_its_shape = requires(const M& m, const context& ctx) {
    m.rows() == std::size_t{} && m.context() == ctx;
};

/// Set by a preconditioner whose inside is a buffer of factors for the elements of r. Solvers fold
/// it into their own kernels.
template <class M>
inline constexpr bool is_diagonal_preconditioner = false;

} // namespace sparsecl::detail
