// A matrix in the layout of hot columns.
#pragma once

#include "chosen_storage.hpp"
#include "hot_layout.hpp"

namespace sparsecl::detail {

class hot_storage final : public chosen_storage {
public:
    hot_storage(const csr_pattern& from, type_tag value, const hot_plan& plan)
        : chosen_storage(from), layout_(from, value, plan) {
        allocate_values(value, from.nnz());
    }

    [[nodiscard]] bool is_by_row() const override { return true; }
    [[nodiscard]] footprint bytes() const override { return {layout_.bytes() + values.bytes()}; }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        return new_shared<hot_storage>(*this);
    }
    [[nodiscard]] std::string description() const override {
        return join({"COO with ", layout_.hot_count(), " hot columns"});
    }

private:
    std::size_t enqueue(const product& operands, const product_dots* dots) const override {
        layout_.multiply(values, operands);
        return dots_in_own_pass(operands, dots);
    }

    hot_layout layout_;
};

} // namespace sparsecl::detail
