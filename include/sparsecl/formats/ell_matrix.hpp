// A sparse matrix on the device with all rows padded to one width.
#pragma once

#include "ell_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

class ell_storage final : public sparse_storage {
public:
    ell_storage(const csr_pattern& from, type_tag value);
    /// In a layout that no row is too long for.
    ell_storage(const csr_pattern& from, type_tag value, const ell_part& layout);
    /// Takes the arrays over.
    ell_storage(pattern_handle own, const ell_part& layout, buffer own_columns, buffer own_values);

    [[nodiscard]] footprint bytes() const override { return {columns.bytes() + values.bytes()}; }
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    ell_part part;
    buffer columns;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;
    [[nodiscard]] SPARSECL_INLINE buffer find_row_offsets() const override;

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;
};

} // namespace detail

/// Column-major, padded with column -1. For rows of about one length.
template <numeric_value Value, index_value Index = std::int32_t>
class ell_matrix
    : public detail::matrix_base<ell_matrix<Value, Index>, detail::ell_storage, Value, Index> {
    using base = typename ell_matrix::matrix_base;
    using arrays = detail::format_arrays<Value, Index>;

public:
    /// Slot k of row i is element k * rows + i, and has the column -1 if it is padding. Validates
    /// the arrays, sorts each row and sums duplicates. Waits.
    ell_matrix(const sparsecl::context& ctx, std::size_t rows, std::size_t cols, std::size_t width,
               std::span<const Index> columns, std::span<const Value> values)
        : base(detail::convert<detail::ell_storage>(
              detail::uploaded(ctx, arrays(rows, cols).add_ell(width, columns, values)),
              detail::ell_part(rows, std::min(width, cols)))) {}
    /// Throws invalid_argument if the rows are too uneven. Waits.
    template <detail::source_of<Value, Index> A>
    explicit ell_matrix(const A& a)
        : base(detail::convert<detail::ell_storage>(detail::arrays_of<Index>(a))) {}

    /// The slots of a row: as many as the longest one has entries, unless they were given.
    [[nodiscard]] std::size_t width() const { return detail::storage_of(*this).part.width; }
    /// The distance between the slots of a row in the buffers.
    [[nodiscard]] std::size_t pitch() const { return detail::storage_of(*this).part.pitch; }

private:
    friend detail::access;
    explicit ell_matrix(std::shared_ptr<detail::ell_storage> inside) : base(std::move(inside)) {}
};

template <detail::any_matrix A>
ell_matrix(const A&) -> ell_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "ell_matrix.ipp"
#endif
