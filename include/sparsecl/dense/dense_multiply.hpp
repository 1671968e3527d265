// Dense matrix products. The one header that calls CLBlast.
#pragma once

#include "dense_matrix.hpp"

#include <clblast.h>

#include <functional>

namespace sparsecl {
namespace detail {

template <class Object>
concept floating_dense = any_dense<Object> && floating_value<value_of<Object>>;

/// CLBlast's kernels index with 32-bit integers.
void require_clblast_operands(const context& ctx, std::initializer_list<strided> operands);

void call_clblast(const context& ctx, std::string_view name,
                  const std::function<clblast::StatusCode(cl_command_queue*, cl_event*)>& routine);

clblast::Layout clblast_layout(const dense_block& a);

/// A matrix stored in the other order is its own transpose stored in this one.
clblast::Transpose seen_from(const dense_block& result, const dense_block& operand);

// CLBlast refuses empty operands and keeps NaN when a factor is zero, so those cases are ours.
// It takes no gaps within a line, so such operands go through a copy.

template <class Value>
void gemv(Value alpha, const dense_block& matrix, const strided& input, Value beta,
          const strided& y) {
    require_product_shape(matrix.rows, matrix.cols, input, y);
    require_clblast_operands(y.owner(), {matrix.extent(), input, y});
    if (alpha == Value{} || matrix.elements() == 0) return scale_range(scalar(beta), y);
    const dense_block a = apart_from(with_whole_lines(matrix), y);
    const strided x = apart_from(input, y);
    if (beta == Value{}) scale_range(scalar(beta), y);
    call_clblast(y.owner(), "CLBlast's Gemv", [&](cl_command_queue* queue, cl_event* event) {
        return clblast::Gemv(clblast_layout(a), clblast::Transpose::kNo, a.rows, a.cols, alpha,
                             a.storage.memory(), a.offset, a.pitch, x.storage.memory(), x.offset,
                             x.stride, beta, y.storage.memory(), y.offset, y.stride, queue, event);
    });
}

template <class Value>
void gemm(Value alpha, const dense_block& left, const dense_block& right, Value beta,
          const dense_block& c) {
    require_product_shape(left.rows, left.cols, right, c);
    require_clblast_operands(c.storage.owner(), {left.extent(), right.extent(), c.extent()});
    if (alpha == Value{} || left.cols == 0 || c.elements() == 0)
        return scale_block(scalar(beta), c);
    if (c.step != 1) {
        const dense_block packed = packed_copy(c);
        gemm(alpha, left, right, beta, packed);
        return copy_block(packed, c);
    }
    const dense_block a = apart_from(with_whole_lines(left), c.extent());
    const dense_block b = apart_from(with_whole_lines(right), c.extent());
    if (beta == Value{}) scale_block(scalar(beta), c);
    call_clblast(
        c.storage.owner(), "CLBlast's Gemm", [&](cl_command_queue* queue, cl_event* event) {
            return clblast::Gemm(clblast_layout(c), seen_from(c, a), seen_from(c, b), c.rows,
                                 c.cols, a.cols, alpha, a.storage.memory(), a.offset, a.pitch,
                                 b.storage.memory(), b.offset, b.pitch, beta, c.storage.memory(),
                                 c.offset, c.pitch, queue, event);
        });
}

} // namespace detail

/// y = alpha A x + beta y. With beta = 0 the old y does not matter.
template <detail::floating_dense A>
void multiply(detail::value_of<A> alpha, const A& a, const detail::input_like<A>& x,
              detail::value_of<A> beta, const detail::output_like<A>& y) {
    detail::gemv(alpha, detail::block_of(a), detail::range_of(x), beta, detail::range_of(y));
}

/// y = A x
template <detail::floating_dense A>
void multiply(const A& a, const detail::input_like<A>& x, const detail::output_like<A>& y) {
    multiply(1, a, x, 0, y);
}

/// C = alpha A B + beta C, in any mix of orders. With beta = 0 the old C does not matter.
template <detail::floating_dense A>
void multiply(detail::value_of<A> alpha, const A& a, const dense_view<const detail::value_of<A>>& b,
              detail::value_of<A> beta, const dense_view<detail::value_of<A>>& c) {
    detail::gemm(alpha, detail::block_of(a), detail::block_of(b), beta, detail::block_of(c));
}

/// C = A B
template <detail::floating_dense A>
void multiply(const A& a, const dense_view<const detail::value_of<A>>& b,
              const dense_view<detail::value_of<A>>& c) {
    multiply(1, a, b, 0, c);
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "dense_multiply.ipp"
#endif
