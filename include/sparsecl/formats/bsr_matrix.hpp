// A sparse matrix on the device as dense square cells in compressed rows.
#pragma once

#include "cells.hpp"
#include "matrix_base.hpp"

namespace sparsecl {

/// How the values of BSR lie in their buffer.
enum class cell_order : std::uint8_t {
    side_by_side, ///< each row of cells is one row-major matrix, which a product reads fastest
    row_major,    ///< cell after cell, each by rows
    column_major, ///< cell after cell, each by columns
};

namespace detail {

class bsr_storage final : public sparse_storage {
public:
    bsr_storage(const csr_pattern& from, type_tag value, std::optional<std::size_t> block_size,
                cell_order wanted);
    /// Takes the arrays over. Waits.
    bsr_storage(std::size_t rows, std::size_t cols, cell_layout own, cell_order given,
                buffer own_values);

    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    cell_layout cells;
    cell_order order;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;
};

} // namespace detail

/// Cells of block_size() x block_size() values with one column index each, filled up with zeros.
/// The shape need not be a multiple of that size.
template <numeric_value Value, index_value Index = std::int32_t>
class bsr_matrix
    : public detail::matrix_base<bsr_matrix<Value, Index>, detail::bsr_storage, Value, Index> {
    using base = typename bsr_matrix::matrix_base;
    using arrays = detail::format_arrays<Value, Index>;

public:
    /// From the CSR pattern of the cells, and their values, cell after cell in the given order.
    /// Validates the arrays, sorts each row of cells and sums duplicates. Waits.
    bsr_matrix(const sparsecl::context& ctx, std::size_t rows, std::size_t cols,
               std::size_t block_size, std::span<const Index> row_offsets,
               std::span<const Index> columns, std::span<const Value> values,
               layout order = layout::row_major)
        : base(detail::convert<detail::bsr_storage>(
              detail::uploaded(
                  ctx, arrays(rows, cols).add_bsr(block_size, row_offsets, columns, values, order)),
              block_size, cell_order::side_by_side)) {}
    /// Without a block size, takes the one that the pattern shows, or else 2. Waits.
    template <detail::source_of<Value, Index> A>
    explicit bsr_matrix(const A& a, std::optional<std::size_t> block_size = {},
                        cell_order order = cell_order::side_by_side)
        : base(detail::convert<detail::bsr_storage>(detail::arrays_of<Index>(a), block_size,
                                                    order)) {}

    [[nodiscard]] std::size_t block_size() const { return detail::storage_of(*this).cells.side; }
    [[nodiscard]] std::size_t cells() const {
        return detail::storage_of(*this).cells.pattern.nnz();
    }
    [[nodiscard]] cell_order order() const { return detail::storage_of(*this).order; }

private:
    friend detail::access;
    explicit bsr_matrix(std::shared_ptr<detail::bsr_storage> inside) : base(std::move(inside)) {}
};

template <detail::any_matrix A>
bsr_matrix(const A&, std::optional<std::size_t> = {}, cell_order = {})
    -> bsr_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "bsr_matrix.ipp"
#endif
