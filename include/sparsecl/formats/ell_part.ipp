// The bodies of ell_part.hpp.
#pragma once

#include "ell_part.hpp"

#include "../primitives/map_reduce.hpp"

#include SPARSECL_KERNELS(formats/ell.cl)
#include SPARSECL_KERNELS(formats/readers/hyb.cl)
#include SPARSECL_KERNELS(formats/sell.cl)
#include SPARSECL_KERNELS(formats/spmv/ell.cl)

namespace sparsecl::detail {

SPARSECL_BODY program_key ell_program(const product& operands, const product_dots* dots,
                                      type_tag index, std::size_t side, std::size_t mean_width) {
    program_key program = product_program(operands, dots, index);
    program.add(kernels::ell_rows).define("SIDE", side);
    return program.define("STREAMED", mean_width > long_rows ? 1 : 0);
}

SPARSECL_BODY row_reader ell_part::reader(const pattern_outline& pattern, const buffer& columns,
                                          const buffer& values, const buffer& tail_offsets) const {
    return {kernels::hyb_reader, pattern, values, columns, {width, pitch}, tail_offsets, {}, width};
}

SPARSECL_BODY buffer ell_part::lengths(std::size_t rows, const buffer& columns,
                                       const buffer& tail_offsets) const {
    const type_tag index = columns.type();
    buffer counts = buffer::recycled(columns.owner(), index, rows + 1);
    map(columns.owner(), {{kernels::ell_lengths}, index, index}, "measure_rows", rows,
        size_pair{width, pitch}, columns, tail_offsets, counts);
    return counts;
}

SPARSECL_BODY std::size_t ell_part::multiply(const buffer& columns, const buffer& values,
                                             const product& operands,
                                             const product_dots* dots) const {
    const program_key program = ell_program(operands, dots, columns.type(), side, width * side);
    return launch_product(program, "ell_rows", divide_up(operands.y.size, program.group_size),
                          operands, dots, size_pair{operands.y.size, operands.x.size},
                          size_pair{width, pitch}, columns, values);
}

SPARSECL_BODY buffer slice_widths(const csr_pattern& pattern, std::size_t height,
                                  const buffer& rows, std::size_t unit) {
    const std::size_t slices = divide_up(pattern.rows, height);
    buffer widths = buffer::scratch(pattern.owner(), pattern.index(), slices + 1);
    map(pattern.owner(), pattern_program(pattern, kernels::sell_slices), "slice_widths", slices,
        pattern, height, rows, unit, widths);
    return widths;
}

} // namespace sparsecl::detail
