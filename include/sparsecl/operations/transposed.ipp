// The bodies of transposed.hpp.
#pragma once

#include "transposed.hpp"

#include "../primitives/lists.hpp"

namespace sparsecl::detail {

SPARSECL_BODY csr_arrays transpose(const csr_arrays& a, const transposed_pattern& turned,
                                   bool conjugated) {
    const buffer values = buffer::recycled(a.pattern.owner(), a.values.type(), a.pattern.nnz());
    gather(turned.order, strided::whole(a.values), values, conjugated);
    return {turned.pattern, values};
}

SPARSECL_BODY csr_arrays adjoint_arrays(const csr_arrays& a) {
    return transpose(a, transposed_pattern_of(a.pattern), true);
}

SPARSECL_BODY const transposed_pattern& kept_transposed_pattern(const sparse_storage& source) {
    if (!source.turned) {
        const csr_pattern own = source.csr();
        transposed_pattern_of(own);
        source.turned = own.cache->transposed;
    }
    return *source.turned;
}

SPARSECL_BODY const sparse_storage& cached_transpose(const sparse_storage& source,
                                                     bool conjugated) {
    sparse_storage::kept_transpose& kept = source.transposes[conjugated ? 1 : 0];
    if (kept.is_current && !source.changes_unseen) return *kept.storage;
    const transposed_pattern& turned = kept_transposed_pattern(source);
    if (!kept.storage) kept.storage = new_shared<csr_storage>(turned.pattern, source.values.type());
    kept.storage->forget_derived();
    gather(turned.order, strided::whole(source.values_by_row()), kept.storage->values, conjugated);
    kept.is_current = true;
    return *kept.storage;
}

/// Follows the values of its source, as the view does.
class transposed_operator final : public linear_operator {
public:
    explicit transposed_operator(transpose_link link) : link_(std::move(link)) {}

    [[nodiscard]] operator_shape shape() const override {
        operator_shape turned = link_.source->shape();
        std::swap(turned.rows, turned.cols);
        return turned;
    }
    [[nodiscard]] const sparse_storage* as_matrix() const override { return &*link_; }
    void multiply(const product& operands) const override { as_matrix()->multiply(operands); }
    void multiply_block(const scalar& alpha, const dense_block& x, const scalar& beta,
                        const dense_block& y) const override {
        as_matrix()->multiply_block(alpha, x, beta, y);
    }
    [[nodiscard]] operator_ptr refreshed(const sparse_storage& a) const override {
        return as_matrix()->refreshed(a);
    }

private:
    transpose_link link_;
};

SPARSECL_BODY operator_ptr operator_from(const transpose_link& link) {
    return new_shared<transposed_operator>(link);
}

} // namespace sparsecl::detail
