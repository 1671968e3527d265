// The bodies of linear_operator.hpp.
#pragma once

#include "linear_operator.hpp"

#include "../dense/strided_operations.hpp"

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

SPARSECL_INLINE operator_ptr linear_operator::refreshed(const sparse_storage& /*a*/) const {
    fail<invalid_argument>(
        {"this operator was not made from a matrix, so it cannot be refreshed with one"});
}

SPARSECL_BODY void linear_operator::apply(const strided& x, const strided& y, double scale) const {
    multiply({scalar::of(y.type(), scale), x, scalar::of(y.type(), 0), y});
}

SPARSECL_BODY void linear_operator::residual(const strided& b, const strided& x,
                                             const strided& r) const {
    const scalar one = scalar::of(r.type(), 1);
    if (const smoothing_step step{b}; can_relax())
        return multiply({one, x, one, r, nullptr, &step});
    apply(x, r);
    axpby_range(one, b, scalar::of(r.type(), -1), r);
}

SPARSECL_BODY bool linear_operator::is_explicit() const {
    return as_diagonal() != nullptr || as_matrix() != nullptr;
}

SPARSECL_INLINE void vector_map::multiply(const product& operands) const {
    const auto& [alpha, x, beta, y, semiring, relaxed] = operands;
    if (beta.is_zero()) {
        compute(x, y);
        if (!alpha.is_one()) scale_range(alpha, y);
    } else {
        const strided image = scratch_like(y);
        compute(x, image);
        axpby_range(alpha, image, beta, y);
    }
}

class function_operator final : public vector_map {
public:
    function_operator(const operator_shape& shape, vector_function function, operator_ptr adjoint)
        : shape_(shape), function_(std::move(function)), adjoint_(std::move(adjoint)) {}

    [[nodiscard]] operator_shape shape() const override { return shape_; }
    [[nodiscard]] operator_ptr given_adjoint() const override { return adjoint_; }

private:
    void compute(const strided& x, const strided& y) const override { function_(x, y); }

    operator_shape shape_;
    vector_function function_;
    operator_ptr adjoint_;
};

SPARSECL_BODY operator_ptr make_operator(const operator_shape& shape, vector_function function,
                                         operator_ptr adjoint) {
    return new_shared<function_operator>(shape, std::move(function), std::move(adjoint));
}

SPARSECL_INLINE operator_shape diagonal_operator::shape() const {
    return {elements_.type(), &elements_.owner(), elements_.size(), elements_.size()};
}

SPARSECL_INLINE void diagonal_operator::compute(const strided& x, const strided& y) const {
    multiply_elements(strided::whole(elements_), x, y);
}

} // namespace sparsecl::detail
