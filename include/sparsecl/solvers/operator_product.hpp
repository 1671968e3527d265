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
        strided x = operands.x;
        for (std::size_t k = factors_.size() - 1; k != 0; --k) {
            const strided image =
                strided::whole(buffer::scratch(x.owner(), x.type(), factors_[k]->shape().rows));
            factors_[k]->apply(x, image);
            x = image;
        }
        factors_.front()->multiply({operands.alpha, x, operands.beta, operands.y});
    }

private:
    std::vector<operator_ptr> factors_;
};

inline operator_ptr product_of(std::vector<operator_ptr> factors) {
    return new_shared<operator_product>(std::move(factors));
}

} // namespace sparsecl::detail
