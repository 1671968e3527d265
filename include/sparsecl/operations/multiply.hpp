// The product of a sparse matrix, in any format, and a vector.
#pragma once

#include "../formats/format.hpp"

namespace sparsecl {

/// y = alpha A x + beta y, enqueued. With beta = 0 the old y is not read, and with alpha = 0
/// neither A nor x is. If x overlaps y, it is copied first.
template <detail::sparse_format A>
void multiply(detail::value_of<A> alpha, const A& a, const detail::input_like<A>& x,
              detail::value_of<A> beta, const detail::output_like<A>& y) {
    const detail::strided& input = detail::access::inside(x);
    const detail::strided& output = detail::access::inside(y);
    detail::require_same_context(a.context(), x.context());
    detail::require_same_context(a.context(), y.context());
    detail::require_product_shape(a.rows(), a.cols(), input, output);
    if (alpha == detail::value_of<A>{}) return detail::scale_range(detail::scalar(beta), output);
    detail::storage_of(a).multiply(
        {detail::scalar(alpha), detail::apart_from(input, output), detail::scalar(beta), output});
}

/// y = A x
template <detail::sparse_format A>
void multiply(const A& a, const detail::input_like<A>& x, const detail::output_like<A>& y) {
    multiply(1, a, x, 0, y);
}

} // namespace sparsecl
