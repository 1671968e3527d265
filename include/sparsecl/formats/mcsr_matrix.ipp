// The bodies of mcsr_matrix.hpp.
#pragma once

#include "mcsr_matrix.hpp"

#include "../primitives/scan.hpp"
#include "pattern_steps.hpp"

#include SPARSECL_KERNELS(formats/mcsr.cl)
#include SPARSECL_KERNELS(formats/readers/csr.cl)
#include SPARSECL_KERNELS(formats/readers/mcsr.cl)

namespace sparsecl::detail {

/// Waits.
inline csr_pattern off_diagonal_of(const csr_pattern& from) {
    require_square(from.rows, from.cols, "MCSR");
    const context& ctx = from.owner();
    const program_key program = pattern_program(from, kernels::off_diagonal);
    const buffer offsets = buffer::allocate(ctx, from.index(), from.rows + 1);
    map(ctx, program, "count_off_diagonal", from.rows, from.row_offsets, from.columns, offsets);
    const buffer columns = buffer::allocate(ctx, from.index(), scan_to_total(offsets));
    launch(ctx, program, "list_off_diagonal", groups_for_entries(ctx, from.nnz()), from,
           from.columns, offsets, columns);
    return {from.rows, from.cols, offsets, columns};
}

SPARSECL_BODY mcsr_storage::mcsr_storage(const csr_pattern& from, type_tag value,
                                         bool with_diagonal)
    : sparse_storage(from), off_diagonal(off_diagonal_of(from)), with_diagonal_(with_diagonal),
      plan_(off_diagonal, value, with_diagonal) {
    allocate_values(value, off_diagonal.nnz() + from.rows);
    if (with_diagonal)
        pattern = stored_pattern(reader_without_offsets(), from);
    else
        values.set_to_zero();
}

SPARSECL_BODY mcsr_storage::mcsr_storage(const csr_pattern& others, buffer own_values)
    : sparse_storage(pattern_handle(others.owner(), others.index(), others.rows, others.cols,
                                    own_values.size())),
      off_diagonal(others), with_diagonal_(true), plan_(others, own_values.type(), true) {
    values = std::move(own_values);
}

SPARSECL_BODY strided mcsr_storage::diagonal_values() const {
    return {values, off_diagonal.nnz(), pattern.rows};
}

SPARSECL_INLINE row_reader mcsr_storage::reader_in(const pattern_outline& rows) const {
    if (!with_diagonal_) return {kernels::csr_reader, rows, values, off_diagonal.columns};
    return {kernels::mcsr_reader,    rows, values, off_diagonal.columns, {off_diagonal.nnz(), 0},
            off_diagonal.row_offsets};
}

SPARSECL_INLINE buffer mcsr_storage::find_row_offsets() const {
    return with_diagonal_ ? sparse_storage::find_row_offsets() : off_diagonal.row_offsets;
}

SPARSECL_INLINE footprint mcsr_storage::bytes() const {
    return {.streamed =
                off_diagonal.row_offsets.bytes() + off_diagonal.columns.bytes() + values.bytes(),
            .other = plan_.bytes(),
            .row_offsets = off_diagonal.row_offsets.memory()};
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> mcsr_storage::clone() const {
    return new_shared<mcsr_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
mcsr_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<mcsr_storage>(empty, values.type(), false);
}

SPARSECL_INLINE std::size_t mcsr_storage::enqueue(const product& operands,
                                                  const product_dots* dots) const {
    return plan_.multiply(off_diagonal, values, operands, dots);
}

} // namespace sparsecl::detail
