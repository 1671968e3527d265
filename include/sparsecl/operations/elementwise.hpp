// Sums and element-wise products of two sparse matrices, as CSR matrices.
#pragma once

#include "../formats/csr_matrix.hpp"

namespace sparsecl {
namespace detail {

csr_arrays add_matrices(const scalar& alpha, const csr_arrays& a, const scalar& beta,
                        const csr_arrays& b);

/// (A + A^H) / 2
csr_arrays hermitian_part(const csr_arrays& a);

csr_arrays multiply_shared(const csr_arrays& a, const csr_arrays& b);

} // namespace detail

/// alpha A + beta B, with an entry wherever either has one. A factor of zero hides NaN. Waits,
/// unless A and B share their pattern, as the result then does.
template <detail::sparse_format A, detail::format_like<A> B>
[[nodiscard]] detail::csr_like<A> add(detail::value_of<A> alpha, const A& a,
                                      detail::value_of<A> beta, const B& b) {
    using namespace detail;
    return result_like<A>(
        add_matrices(scalar(alpha), storage_of(a).arrays(), scalar(beta), storage_of(b).arrays()));
}

/// A + B
template <detail::sparse_format A, detail::format_like<A> B>
[[nodiscard]] detail::csr_like<A> add(const A& a, const B& b) {
    return add(1, a, 1, b);
}

/// The element-wise product, with an entry wherever both have one. Waits as add() does.
template <detail::sparse_format A, detail::format_like<A> B>
[[nodiscard]] detail::csr_like<A> multiply_elementwise(const A& a, const B& b) {
    using namespace detail;
    return result_like<A>(multiply_shared(storage_of(a).arrays(), storage_of(b).arrays()));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "elementwise.ipp"
#endif
