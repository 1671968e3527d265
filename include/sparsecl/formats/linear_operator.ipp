// The bodies of linear_operator.hpp.
#pragma once

#include "linear_operator.hpp"

namespace sparsecl::detail {

SPARSECL_INLINE std::size_t linear_operator::multiply_with_dots(const product& operands,
                                                                const product_dots& dots) const {
    multiply(operands);
    return dots_in_own_pass(operands, &dots);
}

SPARSECL_INLINE void linear_operator::multiply_block(const scalar& alpha, const dense_block& x,
                                                     const scalar& beta,
                                                     const dense_block& y) const {
    for (std::size_t j = 0; j < x.cols; ++j) multiply({alpha, x.column(j), beta, y.column(j)});
}

SPARSECL_INLINE bool linear_operator::relax(const scalar& alpha, const dense_block& x,
                                            const scalar& beta, const dense_block& y,
                                            const smoothing_step& step) const {
    if (x.cols != 1 || !can_relax()) return false;
    multiply({alpha, elements_of(x), beta, elements_of(y), nullptr, &step});
    return true;
}

SPARSECL_INLINE operator_ptr linear_operator::refreshed(const sparse_storage& /*a*/) const {
    fail<invalid_argument>(
        {"this operator was not made from a matrix, so it cannot be refreshed with one"});
}

SPARSECL_BODY void linear_operator::apply(const strided& x, const strided& y, double scale) const {
    multiply({scalar::of(y.type(), scale), x, scalar::of(y.type(), 0), y});
}

SPARSECL_BODY void linear_operator::residual(const strided& b, const strided& x,
                                             const strided& r) const {
    residual(dense_block::of(b), dense_block::of(x), dense_block::of(r));
}

SPARSECL_BODY void linear_operator::apply(const dense_block& x, const dense_block& y,
                                          double scale) const {
    if (y.cols == 1) return apply(elements_of(x), elements_of(y), scale);
    multiply_block(scalar::of(y.type(), scale), x, scalar::of(y.type(), 0), y);
}

SPARSECL_BODY void linear_operator::residual(const dense_block& b, const dense_block& x,
                                             const dense_block& r) const {
    const scalar one = scalar::of(r.type(), 1);
    if (relax(one, x, one, r, {elements_of(b)})) return;
    apply(x, r);
    axpby_range(one, elements_of(b), scalar::of(r.type(), -1), elements_of(r));
}

SPARSECL_BODY bool linear_operator::is_explicit() const {
    return as_diagonal() != nullptr || as_matrix() != nullptr;
}

SPARSECL_INLINE void block_map::multiply(const product& operands) const {
    multiply_interleaved(operands.alpha, dense_block::of(operands.x), operands.beta,
                         dense_block::of(operands.y));
}

SPARSECL_INLINE void block_map::multiply_block(const scalar& alpha, const dense_block& x,
                                               const scalar& beta, const dense_block& y) const {
    if (is_interleaved(x) && is_interleaved(y)) return multiply_interleaved(alpha, x, beta, y);
    for (std::size_t first = 0; first < x.cols; first += widest_interleaved) {
        const std::size_t cols = std::min(widest_interleaved, x.cols - first);
        const dense_block from = interleaved_copy(x.part(0, first, x.rows, cols));
        const dense_block to = y.part(0, first, y.rows, cols);
        const dense_block image =
            beta.is_zero() ? scratch_like(from, y.rows) : interleaved_copy(to);
        multiply_interleaved(alpha, from, beta, image);
        copy_block(image.part(0, 0, y.rows, cols), to);
    }
}

SPARSECL_BODY void block_map::multiply_interleaved(const scalar& alpha, const dense_block& x,
                                                   const scalar& beta, const dense_block& y) const {
    if (beta.is_zero()) {
        compute(x, y);
        if (!alpha.is_one()) scale_range(alpha, elements_of(y));
    } else {
        const dense_block image = scratch_like(y);
        compute(x, image);
        axpby_range(alpha, elements_of(image), beta, elements_of(y));
    }
}

class block_function_operator : public block_map {
public:
    block_function_operator(const operator_shape& shape, block_function function)
        : shape_(shape), function_(std::move(function)) {}

    [[nodiscard]] operator_shape shape() const final { return shape_; }

private:
    void compute(const dense_block& x, const dense_block& y) const final { function_(x, y); }

    operator_shape shape_;
    block_function function_;
};

/// It takes a block a column at a time.
class vector_function_operator final : public block_function_operator {
public:
    vector_function_operator(const operator_shape& shape, vector_function function,
                             operator_ptr adjoint)
        : block_function_operator(
              shape,
              [call = std::move(function)](const dense_block& x, const dense_block& y) {
                  call(elements_of(x), elements_of(y));
              }),
          adjoint_(std::move(adjoint)) {}

    void multiply_block(const scalar& alpha, const dense_block& x, const scalar& beta,
                        const dense_block& y) const override {
        // NOLINTNEXTLINE(bugprone-parent-virtual-call)
        linear_operator::multiply_block(alpha, x, beta, y);
    }
    [[nodiscard]] operator_ptr given_adjoint() const override { return adjoint_; }

private:
    operator_ptr adjoint_;
};

SPARSECL_BODY operator_ptr make_operator(const operator_shape& shape, vector_function function,
                                         operator_ptr adjoint) {
    return new_shared<vector_function_operator>(shape, std::move(function), std::move(adjoint));
}

SPARSECL_BODY operator_ptr make_block_operator(const operator_shape& shape,
                                               block_function function) {
    return new_shared<block_function_operator>(shape, std::move(function));
}

SPARSECL_INLINE operator_shape diagonal_operator::shape() const {
    return {elements_.type(), &elements_.owner(), elements_.size(), elements_.size()};
}

SPARSECL_INLINE void diagonal_operator::compute(const dense_block& x, const dense_block& y) const {
    scale_block_rows(elements_, x, y);
}

} // namespace sparsecl::detail
