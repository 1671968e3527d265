// The bodies of coo_matrix.hpp.
#pragma once

#include "coo_matrix.hpp"

#include "../primitives/lists.hpp"

#include SPARSECL_KERNELS(formats/readers/csr.cl)

namespace sparsecl::detail {

SPARSECL_BODY coo_storage::coo_storage(const csr_pattern& from, type_tag value)
    : sparse_storage(from), columns(from.columns), entries_(coo_part::whole(from, value)) {
    allocate_values(value, from.nnz());
}

SPARSECL_BODY coo_storage::coo_storage(const csr_arrays& own, const buffer& rows)
    : sparse_storage(own.pattern), columns(own.pattern.columns),
      entries_(coo_part::whole(own.pattern, own.values.type(), rows)) {
    values = own.values;
}

SPARSECL_INLINE footprint coo_storage::bytes() const {
    return {entries_.bytes() + columns.bytes() + values.bytes()};
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> coo_storage::clone() const {
    return new_shared<coo_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
coo_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<coo_storage>(empty, values.type());
}

SPARSECL_INLINE row_reader coo_storage::reader_in(const pattern_outline& rows) const {
    return {kernels::csr_reader, rows, values, columns};
}

SPARSECL_INLINE buffer coo_storage::find_row_offsets() const {
    return offsets_of_rows(entries_.rows(), pattern.rows);
}

SPARSECL_INLINE std::size_t coo_storage::enqueue(const product& operands,
                                                 const product_dots* dots) const {
    entries_.multiply(columns, values, operands);
    return dots_in_own_pass(operands, dots);
}

} // namespace sparsecl::detail
