// What the layouts of optimize() have in common.
#pragma once

#include "../formats/csr_matrix.hpp"

namespace sparsecl::detail {

/// Only SpMV reads such a layout in place. All else sees it as CSR, so it must either be
/// is_by_row() or give its own values_by_row().
class chosen_storage : public sparse_storage {
public:
    void keep_changes(const row_reader& rows) final {
        if (!is_by_row()) assign({kept_pattern(), rows.values});
    }
    [[nodiscard]] std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const final {
        return new_shared<csr_storage>(empty, values.type());
    }

protected:
    explicit chosen_storage(const csr_pattern& from) : sparse_storage(from, pattern_is::kept) {}

private:
    [[nodiscard]] row_reader reader_in(const pattern_outline& /*rows*/) const final {
        return arrays().reader();
    }
};

} // namespace sparsecl::detail
