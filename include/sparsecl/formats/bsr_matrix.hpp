// A sparse matrix on the device as dense square cells in compressed rows.
#pragma once

#include "cells.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

class bsr_storage final : public sparse_storage {
public:
    bsr_storage(const csr_pattern& from, type_tag value, std::optional<std::size_t> block_size)
        : sparse_storage(from), cells(from, block_size) {
        allocate_values(value, 0); // until the entries are known to fit the indices
        pattern = stored_pattern(reader());
        allocate_values(value, saturating_product(cells.pattern.nnz(), cells.side * cells.side));
    }

    [[nodiscard]] row_reader reader() const override {
        return {kernels::blocks_reader, pattern,         values,
                cells.pattern.columns,  {cells.side, 0}, cells.pattern.row_offsets};
    }
    [[nodiscard]] footprint bytes() const override {
        return {cells.pattern.row_offsets.bytes() + cells.pattern.columns.bytes() + values.bytes()};
    }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        return std::make_shared<bsr_storage>(*this);
    }
    [[nodiscard]] std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override {
        return std::make_shared<bsr_storage>(empty, values.type(), cells.side);
    }

    cell_layout cells;

private:
    std::size_t enqueue(const product& operands, const product_dots* dots) const override {
        // Small cells make short rows, which one round of many lanes should cover.
        const bool is_small = cells.side < 8;
        const std::size_t bands = divide_up(cells.side, is_small ? 4 : 2);
        const std::size_t columns_per_lane = is_small ? 4 : 6;
        std::size_t lanes = 1;
        while (lanes < profile_of(pattern.owner()).lanes &&
               columns_per_lane * lanes * cells.pattern.rows < cells.side * cells.pattern.nnz())
            lanes *= 2;
        recipe program = product_program(operands, dots, pattern.index());
        program.add(kernels::bsr_bands)
            .define("SIDE", cells.side)
            .define("BAND", divide_up(cells.side, bands));
        program.define("STEPS", is_small ? 3 : 4).define("LANES_PER_BAND", lanes);
        return launch_product(program, "bsr_bands",
                              divide_up(cells.pattern.rows * bands * lanes, program.group_size),
                              operands, dots, size_pair{pattern.rows, pattern.cols},
                              cells.pattern.row_offsets, cells.pattern.columns, values);
    }
};

} // namespace detail

/// Cells of block_size() x block_size() values with one column index each, filled up with zeros.
/// The shape need not be a multiple of that size.
template <numeric_value Value, index_value Index = std::int32_t>
class bsr_matrix
    : public detail::matrix_base<bsr_matrix<Value, Index>, detail::bsr_storage, Value, Index> {
    using base = typename bsr_matrix::matrix_base;

public:
    /// Without a block size, takes the one that the pattern shows, or else 2. Waits.
    template <detail::source_of<Value, Index> A>
    explicit bsr_matrix(const A& a, std::optional<std::size_t> block_size = {})
        : base(detail::convert<detail::bsr_storage>(detail::arrays_of<Index>(a), block_size)) {}

    [[nodiscard]] std::size_t block_size() const { return detail::storage_of(*this).cells.side; }

private:
    friend detail::access;
    explicit bsr_matrix(std::shared_ptr<detail::bsr_storage> inside) : base(std::move(inside)) {}
};

template <detail::any_matrix A>
bsr_matrix(const A&, std::optional<std::size_t> = {})
    -> bsr_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
