// The product of operators, which applies them one after another.
#pragma once

#include "../formats/linear_operator.hpp"

namespace sparsecl::detail {

class operator_product final : public linear_operator {
public:
    /// As they are written, so the last is applied first. All but the first know their rows.
    explicit operator_product(std::vector<operator_ptr> factors) : factors_(std::move(factors)) {}

    [[nodiscard]] operator_shape shape() const override {
        operator_shape own = factors_.front()->shape();
        own.cols = factors_.back()->shape().cols;
        return own;
    }

    void multiply(const product& operands) const override {
        multiply_block(operands.alpha, dense_block::of(operands.x), operands.beta,
                       dense_block::of(operands.y));
    }

    void multiply_block(const scalar& alpha, const dense_block& given, const scalar& beta,
                        const dense_block& y) const override {
        dense_block x = given;
        for (std::size_t k = factors_.size() - 1; k != 0; --k) {
            const dense_block image = scratch_like(x, factors_[k]->shape().rows);
            factors_[k]->apply(x, image);
            x = image;
        }
        factors_.front()->multiply_block(alpha, x, beta, y);
    }

private:
    std::vector<operator_ptr> factors_;
};

inline operator_ptr product_of(std::vector<operator_ptr> factors) {
    return new_shared<operator_product>(std::move(factors));
}

} // namespace sparsecl::detail
