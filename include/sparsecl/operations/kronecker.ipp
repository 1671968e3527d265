// The bodies of kronecker.hpp.
#pragma once

#include "kronecker.hpp"

#include "result.hpp"

#include SPARSECL_KERNELS(operations/kronecker.cl)

namespace sparsecl::detail {

SPARSECL_BODY csr_arrays kronecker(const csr_arrays& a, const csr_arrays& b) {
    const context& ctx = a.pattern.owner();
    const type_tag index = a.pattern.index();
    require_same_context(ctx, b.pattern.owner());
    const std::size_t rows = saturating_product(a.pattern.rows, b.pattern.rows);
    const std::size_t cols = saturating_product(a.pattern.cols, b.pattern.cols);
    const std::size_t entries = saturating_product(a.pattern.nnz(), b.pattern.nnz());
    require_index_holds(index, rows, "rows of the Kronecker product");
    require_index_holds(index, cols, "columns of the Kronecker product");
    require_room_for(entries, "entries of the Kronecker product", ctx, index, a.values.type());

    csr_arrays c =
        allocate_result(buffer::recycled(ctx, index, rows + 1), cols, entries, a.values.type());
    if (entries == 0) {
        c.pattern.row_offsets.set_to_zero();
        return c;
    }
    const program_key program = a.program(kernels::kronecker);
    map(ctx, program, "kronecker_offsets", rows + 1, a, b, c.pattern.row_offsets);
    launch(ctx, program, "kronecker_entries", groups_for_entries(ctx, entries), a, b,
           b.pattern.cols, c);
    return c;
}

} // namespace sparsecl::detail
