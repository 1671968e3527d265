// The bodies of bsr_matrix.hpp.
#pragma once

#include "bsr_matrix.hpp"

#include "../primitives/scan.hpp"
#include "pattern_steps.hpp"

#include SPARSECL_KERNELS(formats/readers/blocks.cl)
#include SPARSECL_KERNELS(formats/readers/whole_cells.cl)
#include SPARSECL_KERNELS(formats/spmv/bsr.cl)

namespace sparsecl::detail {

SPARSECL_BODY bsr_storage::bsr_storage(const csr_pattern& from, type_tag value,
                                       std::optional<std::size_t> block_size, cell_order wanted)
    : sparse_storage(from), cells(from, block_size), order(wanted) {
    allocate_values(value, 0); // until the entries are known to fit the indices
    pattern = stored_pattern(reader_without_offsets(), from);
    allocate_values(value, saturating_product(cells.pattern.nnz(), cells.side * cells.side));
}

SPARSECL_BODY bsr_storage::bsr_storage(std::size_t rows, std::size_t cols, cell_layout own,
                                       cell_order given, buffer own_values)
    : sparse_storage(pattern_handle(own.pattern.owner(), own.pattern.index(), rows, cols, 0)),
      cells(std::move(own)), order(given) {
    values = std::move(own_values);
    const std::size_t entries = scan_to_total(reader_without_offsets().lengths());
    require_index_holds(pattern.index(), entries, "entries");
    pattern = {pattern.owner(), pattern.index(), rows, cols, entries};
}

SPARSECL_INLINE row_reader bsr_storage::reader_in(const pattern_outline& rows) const {
    return {order == cell_order::side_by_side ? kernels::blocks_reader
                                              : kernels::whole_cells_reader,
            rows,
            values,
            cells.pattern.columns,
            {cells.side, order == cell_order::column_major ? 1U : 0U},
            cells.pattern.row_offsets};
}

SPARSECL_INLINE footprint bsr_storage::bytes() const {
    return {cells.pattern.row_offsets.bytes() + cells.pattern.columns.bytes() + values.bytes()};
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> bsr_storage::clone() const {
    return new_shared<bsr_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
bsr_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<bsr_storage>(empty, values.type(), cells.side, order);
}

SPARSECL_INLINE std::size_t bsr_storage::enqueue(const product& operands,
                                                 const product_dots* dots) const {
    // Small cells make short rows, which one round of many lanes should cover.
    const bool is_small = cells.side < 8;
    const std::size_t bands = divide_up(cells.side, is_small ? 4 : 2);
    const std::size_t columns_per_lane = is_small ? 4 : 6;
    std::size_t lanes = 1;
    while (lanes < tuning_of(pattern.owner()).lanes &&
           columns_per_lane * lanes * cells.pattern.rows < cells.side * cells.pattern.nnz())
        lanes *= 2;
    program_key program = product_program(operands, dots, pattern.index());
    program.add(kernels::bsr_bands)
        .define("SIDE", cells.side)
        .define("BAND", divide_up(cells.side, bands));
    program.define("STEPS", is_small ? 3 : 4).define("LANES_PER_BAND", lanes);
    program.define("CELL_ORDER", static_cast<std::size_t>(order));
    return launch_product(program, "bsr_bands",
                          divide_up(cells.pattern.rows * bands * lanes, program.group_size),
                          operands, dots, size_pair{pattern.rows, pattern.cols},
                          cells.pattern.row_offsets, cells.pattern.columns, values);
}

} // namespace sparsecl::detail
