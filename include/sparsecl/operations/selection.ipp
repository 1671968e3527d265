// The bodies of selection.hpp.
#pragma once

#include "selection.hpp"

#include "../host/validation.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/scan.hpp"
#include "result.hpp"

#include SPARSECL_KERNELS(operations/rows.cl)
#include SPARSECL_KERNELS(operations/select.cl)

namespace sparsecl::detail {

SPARSECL_BODY buffer flags_for(const csr_pattern& a) {
    return buffer::scratch(a.owner(), a.index(), a.nnz() + 1);
}

SPARSECL_BODY buffer offsets_for(const csr_pattern& like, std::size_t rows) {
    return buffer::recycled(like.owner(), like.index(), rows + 1);
}

SPARSECL_BODY csr_arrays keep_flagged(const csr_arrays& a, const buffer& flags) {
    const csr_pattern& from = a.pattern;
    csr_arrays c = allocate_result(offsets_for(from, from.rows), from.cols, scan_to_total(flags),
                                   a.values.type());
    launch(from.owner(), a.program(kernels::select_entries), "move_flagged",
           groups_for(from.owner(), from.rows + from.nnz()), a, flags, c);
    c.pattern.record().spread_like(from.record());
    return c;
}

SPARSECL_BODY csr_arrays take_rows(const csr_arrays& a, const row_selection& taken) {
    const context& ctx = a.pattern.owner();
    require_index_holds(a.pattern.index(), taken.rows, "rows");
    const program_key program = a.program(kernels::take_rows);
    const buffer begins = buffer::scratch(ctx, a.pattern.index(), taken.rows);
    const buffer offsets = offsets_for(a.pattern, taken.rows);
    map(ctx, program, "find_runs", taken.rows, a, taken.list, taken.first_row,
        size_pair{taken.first_col, taken.first_col + taken.cols},
        size_pair{static_cast<cl_ulong>(taken.first_diagonal),
                  static_cast<cl_ulong>(taken.last_diagonal)},
        begins, offsets);
    csr_arrays c = allocate_result(offsets, taken.cols, scan_to_total(offsets), a.values.type());
    launch(ctx, program, "copy_runs", groups_for_entries(ctx, c.pattern.nnz()), a, begins,
           taken.first_col, c);
    return c;
}

} // namespace sparsecl::detail
