// The layout and the product that ELL, HYB, SELL and block ELL share.
#pragma once

#include "../host/validation.hpp"
#include "product.hpp"
#include "row_reader.hpp"

namespace sparsecl::detail {

program_key ell_program(const product& operands, const product_dots* dots, type_tag index,
                        std::size_t side, std::size_t mean_width);

/// The k-th cell of row r has slot k * pitch + r. A cell is `side` x `side` values.
struct ell_part {
    ell_part(std::size_t rows, std::size_t cells_in_a_row, std::size_t cell_side = 1)
        : width(cells_in_a_row), pitch(rows < 1024 ? rows : round_up(rows, 32)), side(cell_side) {}

    [[nodiscard]] std::size_t slots() const { return saturating_product(width, pitch); }
    /// Where HYB's other entries start.
    [[nodiscard]] std::size_t tail_start() const { return round_up(slots(), 4); }

    [[nodiscard]] row_reader reader(const pattern_outline& pattern, const buffer& columns,
                                    const buffer& values, const buffer& tail_offsets = {}) const;

    /// The length of each row, with its tail if there are any, and one spare element for a scan.
    [[nodiscard]] buffer lengths(std::size_t rows, const buffer& columns,
                                 const buffer& tail_offsets = {}) const;

    std::size_t multiply(const buffer& columns, const buffer& values, const product& operands,
                         const product_dots* dots) const;

    std::size_t width;
    std::size_t pitch;
    std::size_t side;
};

/// The longest row of each slice of `height` rows, in units of `unit` entries, and one spare
/// element for a scan. `rows`, unless empty, has the row at each place.
buffer slice_widths(const csr_pattern& pattern, std::size_t height, const buffer& rows,
                    std::size_t unit = 1);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "ell_part.ipp"
#endif
