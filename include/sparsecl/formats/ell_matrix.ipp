// The bodies of ell_matrix.hpp.
#pragma once

#include "ell_matrix.hpp"

#include "../primitives/scan.hpp"
#include "pattern_steps.hpp"

namespace sparsecl::detail {

SPARSECL_BODY ell_storage::ell_storage(const csr_pattern& from, type_tag value)
    : sparse_storage(from), part(from.rows, longest_row(from)) {
    require_little_padding("ELL", part.slots(), from.nnz());
    columns_ = buffer::allocate(from.owner(), from.index(), part.slots());
    allocate_values(value, part.slots());
    reader().store_columns(from.columns);
}

SPARSECL_INLINE row_reader ell_storage::reader_in(const pattern_outline& rows) const {
    return part.reader(rows, columns_, values);
}

SPARSECL_INLINE buffer ell_storage::find_row_offsets() const {
    buffer offsets = part.lengths(pattern.rows, columns_);
    scan(offsets);
    return offsets;
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> ell_storage::clone() const {
    return new_shared<ell_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
ell_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<ell_storage>(empty, values.type());
}

SPARSECL_INLINE std::size_t ell_storage::enqueue(const product& operands,
                                                 const product_dots* dots) const {
    return part.multiply(columns_, values, operands, dots);
}

} // namespace sparsecl::detail
