// The Kronecker product of two sparse matrices.
#pragma once

#include "../formats/csr_matrix.hpp"

namespace sparsecl {
namespace detail {

csr_arrays kronecker(const csr_arrays& a, const csr_arrays& b);

} // namespace detail

/// The CSR matrix of blocks A(i, j) B. Waits.
template <detail::sparse_format A, detail::format_like<A> B>
[[nodiscard]] detail::csr_like<A> kronecker(const A& a, const B& b) {
    return detail::result_like<A>(
        detail::kronecker(detail::storage_of(a).arrays(), detail::storage_of(b).arrays()));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "kronecker.ipp"
#endif
