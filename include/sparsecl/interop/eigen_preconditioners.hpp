// What runs on the device for each preconditioner that an Eigen program may name.
#pragma once

#include "../amg/amg.hpp"
#include "../graph/vector_operations.hpp"
#include "../operations/diagonal_matrix.hpp"
#include "../operations/row_statistics.hpp"
#include "../preconditioners/ic0.hpp"
#include "../preconditioners/ilu.hpp"
#include "../preconditioners/jacobi.hpp"

#include <Eigen/IterativeLinearSolvers>

namespace sparsecl::detail::eigen {

/// Each has a `type` with refresh(a), and make(a), which gives none for no preconditioner. One of
/// ours stands for itself.
template <class Named, class Value>
struct counterpart {
    using type = Named;
    static std::optional<type> make(const csr_matrix<Value>& a) { return type(a); }
};

template <class Value>
struct counterpart<Eigen::IdentityPreconditioner, Value> {
    using type = jacobi<Value>;
    static std::optional<type> make(const csr_matrix<Value>& /*a*/) { return {}; }
};

/// Eigen's takes a zero on the diagonal as 1.
template <class Value>
struct counterpart<Eigen::DiagonalPreconditioner<Value>, Value> {
    using type = jacobi<Value>;
    static std::optional<type> make(const csr_matrix<Value>& a) {
        const unary_operator one_for_zero("one for zero", "is_zero(x) ? from_real(1) : x");
        return type(diagonal_matrix(sparsecl::map(one_for_zero, extract_diagonal(a))));
    }
};

/// Eigen's shifts the diagonal until the factorisation goes through.
template <class Value, int UpLo, class Ordering>
struct counterpart<Eigen::IncompleteCholesky<Value, UpLo, Ordering>, Value> {
    using type = ic0<Value>;
    static std::optional<type> make(const csr_matrix<Value>& a) {
        for (double shift = 0;; shift = std::max(4 * shift, 1e-3)) {
            try {
                return type(a, {.shift = shift});
            } catch (const pivot_error&) {
                if (shift > 1) throw;
            }
        }
    }
};

template <class Value, class Index>
struct counterpart<Eigen::IncompleteLUT<Value, Index>, Value> : counterpart<ilut<Value>, Value> {};

} // namespace sparsecl::detail::eigen
