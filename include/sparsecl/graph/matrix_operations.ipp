// The bodies of matrix_operations.hpp.
#pragma once

#include "matrix_operations.hpp"

#include "../primitives/lists.hpp"
#include "vector_product.hpp"

#include SPARSECL_KERNELS(graph/entries.cl)
#include SPARSECL_KERNELS(graph/lines.cl)

namespace sparsecl::detail {

SPARSECL_BODY void map_entries(const operator_definition& op, operator_kind kind,
                               const csr_arrays& a, const buffer& results) {
    const context& ctx = a.pattern.owner();
    operator_writer writer(ctx, results.type());
    writer.declare("x", a.values.type());
    writer.add_operator(op, kind, a.values.type());
    program_key program{{kernels::operator_entries}, results.type(), a.pattern.index()};
    launch(ctx, program.with(writer.code()), "map_entries",
           groups_for_entries(ctx, a.pattern.nnz()), a, results);
}

SPARSECL_BODY buffer reduce_rows(const monoid& sum, oriented a) {
    const type_tag type = a.stored->values.type();
    const operand ignored = operand::of(strided::whole(buffer::scratch(a.owner(), type, a.cols())));
    buffer sums = buffer::recycled(a.owner(), type, a.rows());
    vector_product({sum, ops::first()}, false, a, ignored, {}).pull(strided::whole(sums));
    return sums;
}

SPARSECL_BODY sparse_data extract_row(oriented a, std::size_t row, const number& fill,
                                      std::string_view what) {
    if (row >= a.rows())
        fail<dimension_error>(
            {what, " ", row, " is outside a matrix of ", a.rows(), " ", what, "s"});
    const context& ctx = a.owner();
    const row_reader rows = a.stored->reader();
    const program_key program = rows.program(kernels::lines);
    if (a.is_turned) {
        const buffer column = buffer::recycled(ctx, fill.type(), a.cols());
        map(ctx, program, "read_column", a.cols(), rows, row, fill.bits(), column);
        return {program.index, fill, column};
    }
    const buffer& offsets = rows.pattern.row_offsets;
    const auto length =
        static_cast<std::size_t>(index_at(offsets, row + 1) - index_at(offsets, row));
    const entry_list entries{buffer::varying(ctx, program.index, length),
                             buffer::varying(ctx, fill.type(), length)};
    map(ctx, program, "read_row", length, rows, row, entries.indices, entries.values);
    return {a.cols(), fill, entries};
}

} // namespace sparsecl::detail
