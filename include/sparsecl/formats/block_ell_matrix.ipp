// The bodies of block_ell_matrix.hpp.
#pragma once

#include "block_ell_matrix.hpp"

#include "pattern_steps.hpp"

#include SPARSECL_KERNELS(formats/readers/blocks.cl)

namespace sparsecl::detail {

SPARSECL_BODY block_ell_storage::block_ell_storage(const csr_pattern& from, type_tag value,
                                                   std::optional<std::size_t> block_size)
    : sparse_storage(from), cells(from, block_size),
      part_(cells.pattern.rows, longest_row(cells.pattern), cells.side) {
    require_little_padding("block ELL", part_.slots(), cells.pattern.nnz(),
                           cells.side * cells.side);
    columns_ = buffer::allocate(from.owner(), from.index(), part_.slots());
    allocate_values(value, 0); // until the entries are known to fit the indices
    pattern = stored_pattern(reader_without_offsets(), from);
    allocate_values(value, saturating_product(part_.slots(), cells.side * cells.side));
    part_.reader(cells.pattern, columns_, values).store_columns(cells.pattern.columns);
}

SPARSECL_INLINE row_reader block_ell_storage::reader_in(const pattern_outline& rows) const {
    return {kernels::blocks_reader,
            rows,
            values,
            cells.pattern.columns,
            {cells.side, part_.pitch * cells.side},
            cells.pattern.row_offsets,
            {},
            SIZE_MAX};
}

SPARSECL_INLINE footprint block_ell_storage::bytes() const {
    return {columns_.bytes() + values.bytes(),
            cells.pattern.row_offsets.bytes() + cells.pattern.columns.bytes()};
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> block_ell_storage::clone() const {
    return new_shared<block_ell_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
block_ell_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<block_ell_storage>(empty, values.type(), cells.side);
}

SPARSECL_INLINE std::size_t block_ell_storage::enqueue(const product& operands,
                                                       const product_dots* dots) const {
    return part_.multiply(columns_, values, operands, dots);
}

} // namespace sparsecl::detail
