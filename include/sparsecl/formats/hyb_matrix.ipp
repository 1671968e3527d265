// The bodies of hyb_matrix.hpp.
#pragma once

#include "hyb_matrix.hpp"

#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"
#include "pattern_steps.hpp"

namespace sparsecl::detail {

/// The largest width that more than half of the rows fill. Beyond it, COO moves fewer bytes. Waits.
inline std::size_t common_width(const csr_pattern& pattern) {
    const std::vector<std::uint32_t> counts = histogram(row_lengths(pattern), pattern.rows);
    std::size_t width = 0;
    for (std::size_t shorter = counts[0]; 2 * shorter < pattern.rows && width + 1 < counts.size();)
        shorter += counts[++width];
    return width;
}

/// Waits.
inline ell_part head_for(const csr_pattern& from, std::optional<std::size_t> width) {
    const ell_part head(from.rows,
                        width ? std::min(*width, longest_row(from)) : common_width(from));
    if (width) require_little_padding("an ELL part this wide", head.slots(), from.nnz());
    return head;
}

SPARSECL_BODY hyb_storage::hyb_storage(const csr_pattern& from, type_tag value,
                                       std::optional<std::size_t> width)
    : hyb_storage(from, value, head_for(from, width)) {}

SPARSECL_BODY hyb_storage::hyb_storage(const csr_pattern& from, type_tag value,
                                       const ell_part& layout)
    : sparse_storage(from), head(layout) {
    const buffer offsets = row_lengths(from, head.width).clone();
    tail = coo_part(offsets, scan_to_total(offsets), value, {head.tail_start(), head.tail_start()});
    columns = buffer::allocate(from.owner(), from.index(), head.tail_start() + tail.entries());
    allocate_values(value, columns.size());
    if (head.width != 0) reader().store_columns(from.columns);
    tail.copy_tails(from, from.columns, columns, head.tail_start());
}

SPARSECL_BODY hyb_storage::hyb_storage(pattern_handle own, const ell_part& layout, coo_part rest,
                                       buffer own_columns, buffer own_values)
    : sparse_storage(std::move(own)), head(layout), tail(std::move(rest)),
      columns(std::move(own_columns)) {
    values = std::move(own_values);
}

SPARSECL_INLINE row_reader hyb_storage::reader_in(const pattern_outline& rows) const {
    return head.reader(rows, columns, values, tail.row_offsets);
}

SPARSECL_INLINE buffer hyb_storage::find_row_offsets() const {
    buffer offsets = head.lengths(pattern.rows, columns, tail.row_offsets);
    scan(offsets);
    return offsets;
}

SPARSECL_INLINE footprint hyb_storage::bytes() const {
    return {columns.bytes() + values.bytes() + tail.bytes(), tail.row_offsets.bytes()};
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> hyb_storage::clone() const {
    return new_shared<hyb_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
hyb_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<hyb_storage>(empty, values.type());
}

SPARSECL_INLINE std::size_t hyb_storage::enqueue(const product& operands,
                                                 const product_dots* dots) const {
    if (tail.is_empty()) return head.multiply(columns, values, operands, dots);
    head.multiply(columns, values, operands, nullptr);
    tail.add_product(columns, values, operands);
    return dots_in_own_pass(operands, dots);
}

SPARSECL_INLINE void hyb_storage::store(const buffer& by_row) {
    const row_reader rows = reader();
    if (head.width != 0) rows.store_values(by_row);
    tail.copy_tails(rows.pattern, by_row, values, head.tail_start());
}

} // namespace sparsecl::detail
