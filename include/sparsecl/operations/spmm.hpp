// The product of a sparse matrix, in any format, and a dense one.
#pragma once

#include "../formats/format.hpp"
#include "../formats/linear_operator.hpp"

namespace sparsecl {
namespace detail {

/// Y = alpha A X + beta Y, for a user's operands, which may overlap.
inline void multiply_checked(const scalar& alpha, const linear_operator& a, const dense_block& x,
                             const scalar& beta, const dense_block& y) {
    const operator_shape shape = a.shape();
    require_same_context(x.storage.owner(), y.storage.owner());
    if (shape.owner != nullptr) require_same_context(*shape.owner, x.storage.owner());
    shape.owner != nullptr ? require_product_shape(shape.rows, shape.cols, x, y)
                           : require_product_shape(y.rows, x.rows, x, y);
    if (alpha.is_zero()) return scale_block(beta, y);
    a.multiply_block(alpha, apart_from(x, y.extent()), beta, y);
}

} // namespace detail

/// C = alpha A B + beta C, enqueued, for B and C in either order. With beta = 0 the old C is not
/// read, and with alpha = 0 neither A nor B is. The first call for a pattern and an order of C
/// waits.
template <detail::sparse_format A>
void multiply(detail::value_of<A> alpha, const A& a, const dense_view<const detail::value_of<A>>& b,
              detail::value_of<A> beta, const dense_view<detail::value_of<A>>& c) {
    detail::multiply_checked(detail::scalar(alpha), detail::storage_of(a), detail::block_of(b),
                             detail::scalar(beta), detail::block_of(c));
}

/// C = A B
template <detail::sparse_format A>
void multiply(const A& a, const dense_view<const detail::value_of<A>>& b,
              const dense_view<detail::value_of<A>>& c) {
    multiply(1, a, b, 0, c);
}

} // namespace sparsecl
