// The bodies of extraction.hpp.
#pragma once

#include "extraction.hpp"

#include SPARSECL_KERNELS(operations/select.cl)

namespace sparsecl::detail {

SPARSECL_BODY csr_arrays submatrix(const csr_arrays& a, const row_selection& block) {
    const csr_pattern& from = a.pattern;
    if (block.first_row > from.rows || block.rows > from.rows - block.first_row ||
        block.first_col > from.cols || block.cols > from.cols - block.first_col)
        fail<dimension_error>({block.rows, " x ", block.cols, " elements from (", block.first_row,
                               ", ", block.first_col, ") reach outside a ", from.rows, " x ",
                               from.cols, " matrix"});
    return take_rows(a, block);
}

SPARSECL_BODY csr_arrays drop_small(const csr_arrays& a, const scalar& threshold) {
    const buffer flags = flags_for(a.pattern);
    map(flags.owner(), a.program(kernels::select_entries), "flag_large", a.pattern.nnz(), a.values,
        threshold, flags);
    return keep_flagged(a, flags);
}

SPARSECL_BODY csr_arrays without_added_zeros(const csr_arrays& a) {
    const csr_pattern given = first_origin(a.pattern);
    const buffer flags = flags_for(a.pattern);
    launch(flags.owner(), a.program(kernels::select_entries), "flag_given",
           groups_for_entries(flags.owner(), a.pattern.nnz()), a, given.row_offsets, given.columns,
           flags);
    return keep_flagged(a, flags);
}

} // namespace sparsecl::detail
