// The bodies of cells.hpp.
#pragma once

#include "cells.hpp"

#include "../host/validation.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/scan.hpp"
#include "pattern_steps.hpp"

#include SPARSECL_KERNELS(formats/cells.cl)
#include SPARSECL_KERNELS(formats/samples.cl)

namespace sparsecl::detail {

SPARSECL_BODY std::size_t natural_side(const csr_pattern& pattern, std::size_t most) {
    const context& ctx = pattern.owner();
    const buffer sample =
        buffer::scratch(ctx, tag_of<std::int32_t>, std::min<std::size_t>(pattern.rows, 512));
    map(ctx, pattern_program(pattern, kernels::pattern_samples), "sample_sides", sample.size(),
        pattern, pattern.columns, sample);
    const std::vector<std::uint32_t> sides = sample.to_host<std::uint32_t>();
    for (std::size_t side = most; side > 1; --side) {
        std::size_t fitting = 0;
        std::size_t others = 0;
        for (const std::uint32_t found : sides)
            if (found != 0) ++(found % side == 0 ? fitting : others);
        if (fitting > 9 * others) return side;
    }
    return 1;
}

/// The pattern of the cells that hold an entry. Waits.
inline csr_pattern cells_of(const csr_pattern& from, std::size_t cell_side) {
    const context& ctx = from.owner();
    const program_key program = pattern_program(from, kernels::cells);
    const auto side = static_cast<cl_uint>(cell_side);
    const buffer places = buffer::scratch(ctx, from.index(), from.nnz() + 1);
    launch(ctx, program, "flag_first_entries", groups_for_entries(ctx, from.nnz()), from,
           from.columns, side, places);
    const buffer first_entries = compact(places);

    const std::size_t rows = divide_up(from.rows, side);
    csr_pattern cells{rows, divide_up(from.cols, side),
                      buffer::allocate(ctx, from.index(), rows + 1),
                      buffer::allocate(ctx, from.index(), first_entries.size())};
    map(ctx, program, "cell_offsets", rows + 1, from, side, places, cells.row_offsets);
    const buffer cell_rows = buffer::scratch(ctx, from.index(), cells.nnz());
    list_rows(cells.row_offsets, cell_rows);
    map(ctx, program, "sort_cells", cells.nnz(), cell_rows, cells.row_offsets, from, from.columns,
        side, places, first_entries, cells.columns);
    return cells;
}

SPARSECL_BODY cell_layout::cell_layout(const csr_pattern& from, std::optional<std::size_t> given) {
    if (given) require_block_size(*given);
    side = given ? *given : std::max<std::size_t>(natural_side(from, 64), 2);
    pattern = cells_of(from, side);
    // Rows may each be made of runs, and yet not line up with their neighbours.
    while (!given && side > 2 && pattern.nnz() * side * side > from.nnz() + from.nnz() / 4) {
        side = std::max<std::size_t>(natural_side(from, side - 1), 2);
        pattern = cells_of(from, side);
    }
}

} // namespace sparsecl::detail
