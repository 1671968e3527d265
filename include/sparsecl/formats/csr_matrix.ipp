// The bodies of csr_matrix.hpp.
#pragma once

#include "csr_matrix.hpp"

namespace sparsecl::detail {

SPARSECL_BODY csr_storage::csr_storage(const csr_arrays& own)
    : sparse_storage(own.pattern, pattern_is::kept), plan(own.pattern, own.values.type()) {
    values = own.values;
}

SPARSECL_INLINE footprint csr_storage::bytes() const {
    const csr_pattern& own = kept_pattern();
    return {.streamed = own.row_offsets.bytes() + own.columns.bytes() + values.bytes(),
            .other = plan.bytes(),
            .counts_pattern = true};
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> csr_storage::clone() const {
    return new_shared<csr_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
csr_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<csr_storage>(empty, values.type());
}

SPARSECL_INLINE std::size_t csr_storage::enqueue(const product& operands,
                                                 const product_dots* dots) const {
    return plan.multiply(kept_pattern(), values, operands, dots);
}

} // namespace sparsecl::detail
