// The bodies of coo_matrix.hpp.
#pragma once

#include "coo_matrix.hpp"

namespace sparsecl::detail {

SPARSECL_BODY coo_storage::coo_storage(const csr_pattern& from, type_tag value)
    : sparse_storage(from), entries_(coo_part::whole(from, value)) {
    allocate_values(value, from.nnz());
}

SPARSECL_INLINE footprint coo_storage::bytes() const {
    return {entries_.bytes() + pattern.columns.bytes() + values.bytes()};
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> coo_storage::clone() const {
    return new_shared<coo_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
coo_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<coo_storage>(empty, values.type());
}

SPARSECL_INLINE std::size_t coo_storage::enqueue(const product& operands,
                                                 const product_dots* dots) const {
    entries_.multiply(pattern.columns, values, operands);
    return dots_in_own_pass(operands, dots);
}

} // namespace sparsecl::detail
