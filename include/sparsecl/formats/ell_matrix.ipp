// The bodies of ell_matrix.hpp.
#pragma once

#include "ell_matrix.hpp"

#include "../primitives/scan.hpp"
#include "pattern_steps.hpp"

namespace sparsecl::detail {

/// Waits.
inline ell_part snug_layout(const csr_pattern& from) {
    const ell_part layout(from.rows, longest_row(from));
    require_little_padding("ELL", layout.slots(), from.nnz());
    return layout;
}

SPARSECL_BODY ell_storage::ell_storage(const csr_pattern& from, type_tag value)
    : ell_storage(from, value, snug_layout(from)) {}

SPARSECL_BODY ell_storage::ell_storage(const csr_pattern& from, type_tag value,
                                       const ell_part& layout)
    : sparse_storage(from), part(layout) {
    columns = buffer::allocate(from.owner(), from.index(), part.slots());
    allocate_values(value, part.slots());
    reader().store_columns(from.columns);
}

SPARSECL_BODY ell_storage::ell_storage(pattern_handle own, const ell_part& layout,
                                       buffer own_columns, buffer own_values)
    : sparse_storage(std::move(own)), part(layout), columns(std::move(own_columns)) {
    values = std::move(own_values);
}

SPARSECL_INLINE row_reader ell_storage::reader_in(const pattern_outline& rows) const {
    return part.reader(rows, columns, values);
}

SPARSECL_INLINE buffer ell_storage::find_row_offsets() const {
    buffer offsets = part.lengths(pattern.rows, columns);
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
    return part.multiply(columns, values, operands, dots);
}

} // namespace sparsecl::detail
