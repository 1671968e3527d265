// The bodies of operator_of.hpp.
#pragma once

#include "operator_of.hpp"

#include "../operations/cast.hpp"

namespace sparsecl::detail {

SPARSECL_BODY bool is_whole(const strided& x) {
    return x.size == x.storage.size() && x.stride == 1;
}

/// Applies an operator of a lower precision to vectors of `type`.
class mixed_precision final : public block_map {
public:
    mixed_precision(type_tag type, operator_ptr low) : type_(type), low_(std::move(low)) {}

    [[nodiscard]] operator_shape shape() const override {
        operator_shape own = low_->shape();
        own.value = type_;
        return own;
    }

    [[nodiscard]] bool rounds() const override { return true; }

    [[nodiscard]] operator_ptr refreshed(const sparse_storage& a) const override {
        return new_shared<mixed_precision>(
            type_, low_->refreshed(csr_storage(cast_copy(a.arrays(), low_->shape().value))));
    }

private:
    void compute(const dense_block& x, const dense_block& y) const override {
        const type_tag low = low_->shape().value;
        const auto input = dense_block::scratch(x.owner(), low, x.rows, x.cols);
        const dense_block output = scratch_like(input, y.rows);
        cast_range(elements_of(x), elements_of(input));
        low_->apply(input, output);
        cast_range(elements_of(output), elements_of(y));
    }

    type_tag type_;
    operator_ptr low_;
};

SPARSECL_BODY operator_ptr in_precision(type_tag type, operator_ptr low) {
    if (!low) return nullptr;
    return new_shared<mixed_precision>(type, std::move(low));
}

SPARSECL_BODY void require_preconditioner_fit(const operator_ptr& m, const context& ctx,
                                              std::size_t size) {
    const operator_shape shape = m ? m->shape() : operator_shape{};
    if (shape.owner == nullptr) return;
    require_same_context(*shape.owner, ctx);
    require_square(shape.rows, shape.cols, "a preconditioner");
    if (shape.rows != size)
        fail<dimension_error>(
            {"the preconditioner and x must have one size, not ", shape.rows, " and ", size});
}

} // namespace sparsecl::detail
