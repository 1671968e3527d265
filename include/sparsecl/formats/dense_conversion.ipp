// The bodies of dense_conversion.hpp.
#pragma once

#include "dense_conversion.hpp"

#include "../dense/strided_operations.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(formats/from_dense.cl)
#include SPARSECL_KERNELS(formats/to_dense.cl)

namespace sparsecl::detail {

SPARSECL_BODY csr_arrays nonzeros_of(const dense_block& a, type_tag index) {
    constexpr std::size_t stretch = 16;
    const context& ctx = a.storage.owner();
    require_index_holds(index, a.rows, "rows");
    require_index_holds(index, a.cols, "columns");
    program_key program{{kernels::from_dense}, a.storage.type(), index};
    program.define("STRETCH", stretch);
    const size_pair shape{a.cols, divide_up(a.cols, stretch)};
    const std::size_t stretches = a.rows * shape[1];

    const buffer places = buffer::scratch(ctx, index, stretches + 1);
    map(ctx, program, "count_elements", stretches, shape, a.storage, a.offset, a.steps(), places);
    const std::size_t entries = scan_to_total(places);
    require_index_holds(index, entries, "entries");

    csr_arrays result{{a.rows, a.cols, buffer::allocate(ctx, index, a.rows + 1),
                       buffer::allocate(ctx, index, entries)},
                      buffer::scratch(ctx, a.storage.type(), entries)};
    result.pattern.row_offsets.set_to_zero();
    map(ctx, program, "list_elements", stretches, shape, a.storage, a.offset, a.steps(), places,
        result.pattern.row_offsets, result.pattern.columns, result.values);
    return result;
}

SPARSECL_BODY void write_dense(const row_reader& from, const dense_block& to) {
    from.for_each_entry(from.program(kernels::to_dense), "write_dense", to.offset, to.steps(),
                        to.storage);
}

SPARSECL_BODY void overwrite_dense(row_reader from, const dense_block& to) {
    require_same_context(from.owner(), to.storage.owner());
    if (to.rows != from.pattern.rows || to.cols != from.pattern.cols)
        fail<dimension_error>({"a ", from.pattern.rows, " x ", from.pattern.cols,
                               " matrix needs a dense one of that shape, not ", to.rows, " x ",
                               to.cols});
    from.values = apart_from(strided::whole(from.values), to.extent()).storage;
    scale_block(scalar::of(to.storage.type(), 0), to);
    write_dense(from, to);
}

} // namespace sparsecl::detail
