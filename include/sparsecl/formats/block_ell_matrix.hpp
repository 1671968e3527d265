// A sparse matrix on the device as dense square cells, with all rows of cells padded to one width.
#pragma once

#include "cells.hpp"
#include "ell_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

class block_ell_storage final : public sparse_storage {
public:
    block_ell_storage(const csr_pattern& from, type_tag value,
                      std::optional<std::size_t> block_size)
        : sparse_storage(from), cells(from, block_size),
          part_(cells.pattern.rows, longest_row(cells.pattern), cells.side) {
        require_little_padding("block ELL", part_.slots(), cells.pattern.nnz(),
                               cells.side * cells.side);
        columns_ = buffer::allocate(from.owner(), from.index(), part_.slots());
        allocate_values(value, 0); // until the entries are known to fit the indices
        pattern = stored_pattern(reader());
        allocate_values(value, saturating_product(part_.slots(), cells.side * cells.side));
        part_.reader(cells.pattern, columns_, values).store_columns();
    }

    [[nodiscard]] row_reader reader() const override {
        return {kernels::blocks_reader,
                pattern,
                values,
                cells.pattern.columns,
                {cells.side, part_.pitch * cells.side},
                cells.pattern.row_offsets,
                {},
                SIZE_MAX};
    }
    [[nodiscard]] footprint bytes() const override {
        return {columns_.bytes() + values.bytes(),
                cells.pattern.row_offsets.bytes() + cells.pattern.columns.bytes()};
    }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        return std::make_shared<block_ell_storage>(*this);
    }
    [[nodiscard]] std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override {
        return std::make_shared<block_ell_storage>(empty, values.type(), cells.side);
    }

    cell_layout cells;

private:
    std::size_t enqueue(const product& operands, const product_dots* dots) const override {
        return part_.multiply(columns_, values, operands, dots);
    }

    ell_part part_;
    buffer columns_;
};

} // namespace detail

/// ELL over cells of block_size() x block_size() values, filled up with zeros. The shape need not
/// be a multiple of that size.
template <numeric_value Value, index_value Index = std::int32_t>
class block_ell_matrix : public detail::matrix_base<block_ell_matrix<Value, Index>,
                                                    detail::block_ell_storage, Value, Index> {
    using base = typename block_ell_matrix::matrix_base;

public:
    /// Without a block size, takes the one that the pattern shows, or else 2. Throws
    /// invalid_argument if the rows of cells are too uneven. Waits.
    template <detail::source_of<Value, Index> A>
    explicit block_ell_matrix(const A& a, std::optional<std::size_t> block_size = {})
        : base(detail::convert<detail::block_ell_storage>(detail::arrays_of<Index>(a),
                                                          block_size)) {}

    [[nodiscard]] std::size_t block_size() const { return detail::storage_of(*this).cells.side; }

private:
    friend detail::access;
    explicit block_ell_matrix(std::shared_ptr<detail::block_ell_storage> inside)
        : base(std::move(inside)) {}
};

template <detail::any_matrix A>
block_ell_matrix(const A&, std::optional<std::size_t> = {})
    -> block_ell_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
