// The layout and the product that ELL, HYB, SELL and block ELL share.
#pragma once

#include "pattern_steps.hpp"
#include "product.hpp"

#include <optional>

namespace sparsecl::detail {

inline recipe ell_program(const product& operands, const product_dots* dots, type_tag index,
                          std::size_t side, std::size_t mean_width) {
    recipe program = product_program(operands, dots, index);
    program.add(kernels::ell_rows).define("SIDE", side);
    return program.define("STREAMED", mean_width > long_rows ? 1 : 0);
}

/// The k-th cell of row r has slot k * pitch + r. A cell is `side` x `side` values.
struct ell_part {
    ell_part(std::size_t rows, std::size_t cells_in_a_row, std::size_t cell_side = 1)
        : width(cells_in_a_row), pitch(rows < 1024 ? rows : round_up(rows, 32)), side(cell_side) {}

    [[nodiscard]] std::size_t slots() const { return saturating_product(width, pitch); }

    [[nodiscard]] row_reader reader(const csr_pattern& pattern, const buffer& columns,
                                    const buffer& values, const buffer& tail_offsets = {}) const {
        return {kernels::hyb_reader, pattern,      values, columns,
                {width, pitch},      tail_offsets, {},     width};
    }

    std::size_t multiply(const buffer& columns, const buffer& values, const product& operands,
                         const product_dots* dots) const {
        const recipe program = ell_program(operands, dots, columns.type(), side, width * side);
        return launch_product(program, "ell_rows", divide_up(operands.y.size, program.group_size),
                              operands, dots, size_pair{operands.y.size, operands.x.size},
                              size_pair{width, pitch}, columns, values);
    }

    std::size_t width;
    std::size_t pitch;
    std::size_t side;
};

/// The longest row of each slice of `height` rows, in units of `unit` entries, and one spare
/// element for a scan. `rows`, unless empty, has the row at each place.
inline buffer slice_widths(const csr_pattern& pattern, std::size_t height, const buffer& rows,
                           std::size_t unit = 1) {
    const std::size_t slices = divide_up(pattern.rows, height);
    buffer widths = buffer::scratch(pattern.owner(), pattern.index(), slices + 1);
    map(pattern.owner(), pattern_program(pattern, kernels::sell_slices), "slice_widths", slices,
        pattern, height, rows, unit, widths);
    return widths;
}

} // namespace sparsecl::detail
