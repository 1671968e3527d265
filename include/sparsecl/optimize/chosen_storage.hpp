// What the layouts of optimize() have in common.
#pragma once

#include "../formats/csr_matrix.hpp"

namespace sparsecl::detail {

/// Only SpMV reads such a layout in place. All else sees it as CSR, so it must either be
/// is_by_row() or give its own values_by_row().
class chosen_storage : public sparse_storage {
public:
    [[nodiscard]] row_reader reader() const final { return arrays().reader(); }
    void keep_changes(const row_reader& rows) final {
        if (!is_by_row()) assign({pattern, rows.values});
    }
    [[nodiscard]] std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const final {
        return new_shared<csr_storage>(empty, values.type());
    }

protected:
    using sparse_storage::sparse_storage;
};

} // namespace sparsecl::detail
