// What solvers ask of a preconditioner.
#pragma once

#include "../dense/vector.hpp"

namespace sparsecl::detail {

/// Anything that can be called as m(r, z) to set z to an approximation of A^-1 r.
template <class M, class Value>
concept preconditioner_for = requires(M& m, const vector<Value>& r, vector<Value>& z) {
    m(r, z);
};

/// Set by a preconditioner whose inside is a buffer of factors for the elements of r. Solvers fold
/// it into their own kernels.
template <class M>
inline constexpr bool is_diagonal_preconditioner = false;

} // namespace sparsecl::detail
