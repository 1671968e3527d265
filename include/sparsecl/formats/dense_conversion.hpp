// Converts between dense matrices and sparse ones.
#pragma once

#include "../primitives/scan.hpp"
#include "format.hpp"

namespace sparsecl::detail {

/// The elements that are not zero. Waits.
inline csr_arrays nonzeros_of(const dense_block& a, type_tag index) {
    constexpr std::size_t stretch = 16;
    const context& ctx = a.storage.owner();
    require_index_holds(index, a.rows, "rows");
    require_index_holds(index, a.cols, "columns");
    recipe program{{kernels::from_dense}, a.storage.type(), index};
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

/// `to` is a whole matrix of zeros.
inline void write_dense(const row_reader& from, const dense_block& to) {
    from.for_each_entry(from.program(kernels::to_dense), "write_dense", to.steps(), to.storage);
}

template <class Index, any_matrix Matrix>
csr_arrays arrays_of(const Matrix& a) {
    if constexpr (sparse_format<Matrix>)
        return storage_of(a).arrays();
    else
        return nonzeros_of(block_of(a), tag_of<Index>);
}

} // namespace sparsecl::detail
