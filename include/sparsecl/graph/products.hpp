// Products over any semiring. A matrix may have another value type than a vector if the semiring
// does not use its values.
#pragma once

#include "../operations/spgemm/product.hpp"
#include "vector_product.hpp"

namespace sparsecl {
namespace detail {

template <class A, class X>
vector_product matrix_times(const semiring& ring, const A& a, const X& x, const vector_mask& mask) {
    return {ring, false, oriented_of(a), operand_of(x), access::inside(mask)};
}

template <class X, class A>
vector_product times_matrix(const semiring& ring, const X& x, const A& a, const vector_mask& mask) {
    return {ring, true, oriented_of(a).turned(), operand_of(x), access::inside(mask)};
}

/// For SpGEMM, whose kernels always have the values at hand.
std::shared_ptr<const operator_writer> written(const semiring& ring, const row_reader& a);

} // namespace detail

/// y = A x, enqueued. y is the monoid's identity where a row is empty or the mask forbids.
template <detail::sparse_format A, detail::any_vector X>
void multiply(const semiring& ring, const A& a, const X& x, const detail::output_like<X>& y,
              const vector_mask& mask = {}) {
    detail::matrix_times(ring, a, x, mask).pull(detail::range_of(y));
}

/// y = x A
template <detail::any_vector X, detail::sparse_format A>
void multiply(const semiring& ring, const X& x, const A& a, const detail::output_like<X>& y,
              const vector_mask& mask = {}) {
    detail::times_matrix(ring, x, a, mask).pull(detail::range_of(y));
}

/// A x over the entries of x, where the mask allows. Its fill value is the monoid's identity.
/// Waits.
template <detail::sparse_format A, numeric_value Value>
[[nodiscard]] sparse_vector<Value, detail::index_of<A>>
multiply(const semiring& ring, const A& a, const sparse_vector<Value, detail::index_of<A>>& x,
         const vector_mask& mask = {}, direction way = direction::automatic) {
    return detail::access::wrap<sparse_vector<Value, detail::index_of<A>>>(
        detail::matrix_times(ring, a, x, mask).result(way));
}

/// x A
template <numeric_value Value, detail::sparse_format A>
[[nodiscard]] sparse_vector<Value, detail::index_of<A>>
multiply(const semiring& ring, const sparse_vector<Value, detail::index_of<A>>& x, const A& a,
         const vector_mask& mask = {}, direction way = direction::automatic) {
    return detail::access::wrap<sparse_vector<Value, detail::index_of<A>>>(
        detail::times_matrix(ring, x, a, mask).result(way));
}

/// A B, in CSR, with an entry wherever there is a product. Waits.
template <detail::sparse_format A, detail::format_like<A> B>
[[nodiscard]] detail::csr_like<A> multiply(const semiring& ring, const A& a, const B& b) {
    using namespace detail;
    const row_reader left = reader_of(a);
    return result_like<A>(spgemm::product(left, reader_of(b), written(ring, left)->code()));
}

/// The elements of A B on exactly the mask's pattern, with the monoid's identity where there is no
/// product.
template <detail::sparse_format A, detail::format_like<A> B, detail::sparse_format Mask>
requires std::same_as<detail::index_of<A>, detail::index_of<Mask>>
[[nodiscard]] detail::csr_like<A> multiply_masked(const semiring& ring, const A& a, const B& b,
                                                  const Mask& mask) {
    using namespace detail;
    const row_reader left = reader_of(a);
    return result_like<A>(spgemm::masked_product(
        left, reader_of(b), oriented_of(mask).reader(false).csr(), written(ring, left)->code()));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "products.ipp"
#endif
