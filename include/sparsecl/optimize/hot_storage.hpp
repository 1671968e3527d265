// A matrix in the layout of hot columns.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "hot_layout.hpp"

namespace sparsecl::detail {

class hot_storage final : public sparse_storage {
public:
    hot_storage(const csr_pattern& from, type_tag value, const hot_plan& plan)
        : sparse_storage(from), layout_(from, value, plan) {
        allocate_values(value, from.nnz());
    }

    [[nodiscard]] row_reader reader() const override { return row_reader::of_csr(pattern, values); }
    [[nodiscard]] bool is_by_row() const override { return true; }
    [[nodiscard]] footprint bytes() const override { return {layout_.bytes() + values.bytes()}; }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        return std::make_shared<hot_storage>(*this);
    }
    [[nodiscard]] std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override {
        return std::make_shared<csr_storage>(empty, values.type());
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
