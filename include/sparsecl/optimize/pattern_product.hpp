// SpMV over a semiring that ignores the matrix's values, and so needs no layout of them.
//
// On a power-law graph, leaving out the values saves CSR only a tenth on the H100, and renumbering
// by degree no more, because each read of x is a request of its own. Hot columns in local memory
// save another eighth.
#pragma once

#include "../formats/csr_spmv.hpp"
#include "choice.hpp"

namespace sparsecl::detail {

class pattern_product {
public:
    /// Waits.
    SPARSECL_NOINLINE pattern_product(const csr_pattern& pattern, type_tag value, bool reads_x) {
        const byte_model cost(pattern, value);
        if (reads_x && tuning_of(pattern.owner()).has_gpu_shapes() && !cost.is_too_small())
            if (const hot_plan plan(pattern, value); cost.hot(plan) < cost.csr())
                hot_.emplace(pattern, value, plan);
        if (!hot_) rows_.emplace(pattern, value);
        pattern.cache->bytes_of_products += hot_ ? hot_->bytes() : rows_->bytes();
    }

    /// The first call for a pattern and a size of value waits.
    static void multiply(const csr_pattern& pattern, const product& operands, bool reads_x) {
        const type_tag value = operands.y.type();
        auto& known = pattern.cache->products.at(value.bytes / 8U).at(reads_x ? 1 : 0);
        if (!known) known = new_shared<pattern_product>(pattern, value, reads_x);
        if (known->hot_) known->hot_->multiply({}, operands);
        if (known->rows_) known->rows_->multiply(pattern, {}, operands, nullptr);
    }

private:
    std::optional<hot_layout> hot_;
    std::optional<csr_spmv_plan> rows_;
};

} // namespace sparsecl::detail
