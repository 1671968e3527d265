// The bodies of row_reader.hpp.
#pragma once

#include "row_reader.hpp"

#include "../primitives/map_reduce.hpp"

#include SPARSECL_KERNELS(formats/convert.cl)
#include SPARSECL_KERNELS(formats/readers/csr.cl)
#include SPARSECL_KERNELS(formats/stored_pattern.cl)

namespace sparsecl::detail {

SPARSECL_BODY row_reader row_reader::of_csr(const csr_pattern& pattern, const buffer& values) {
    return {kernels::csr_reader, pattern, values, pattern.columns};
}

SPARSECL_BODY row_reader row_reader::of_pattern(const csr_pattern& pattern) {
    return of_csr(pattern, {}).without_values();
}

SPARSECL_BODY bool row_reader::is_by_row() const {
    return file == kernels::csr_reader;
}

SPARSECL_BODY row_reader row_reader::without_values() const {
    row_reader indices = *this;
    indices.values = buffer::allocate(owner(), pattern.index(), 0);
    return indices;
}

SPARSECL_BODY csr_pattern row_reader::csr() const {
    if (is_by_row()) return pattern.in_arrays(pattern.row_offsets, columns);
    if (const std::optional<buffer> lent = pattern.record().columns.lock())
        return pattern.in_arrays(pattern.row_offsets, *lent);
    const buffer listed = buffer::recycled(owner(), pattern.index(), pattern.nnz());
    const row_reader indices = without_values();
    indices.for_each_entry(indices.program(kernels::stored_pattern), "read_columns", listed);
    return pattern.in_arrays(pattern.row_offsets, listed);
}

SPARSECL_BODY buffer row_reader::lengths() const {
    buffer counts = buffer::recycled(owner(), pattern.index(), pattern.rows + 1);
    const row_reader indices = without_values();
    map(owner(), indices.program(kernels::stored_pattern), "read_lengths", pattern.rows, indices,
        counts);
    return counts;
}

SPARSECL_BODY program_key row_reader::program(kernel_ref user) const {
    return {{file, user}, values.type(), pattern.index()};
}

SPARSECL_BODY void row_reader::pass_to(kernel_call& call) const {
    call.pass(pattern);
    call.pass(pattern.cols);
    call.pass(layout);
    for (const buffer* array : {&columns, &table, &second_table, &values}) call.pass(*array);
}

SPARSECL_BODY program_key row_reader::conversion() const {
    return program(kernels::convert).define("ABREAST", abreast != 0 ? 1 : 0);
}

SPARSECL_BODY void row_reader::store_values(const buffer& by_row) const {
    if (abreast == 0) return for_each_entry(conversion(), "store_values", by_row);
    launch(owner(), conversion(), "store_values", groups_for_each(owner(), pattern.rows), *this,
           by_row, order, abreast);
}

SPARSECL_BODY void row_reader::store_columns(const buffer& by_row) const {
    row_reader as_values = *this;
    as_values.values = std::exchange(as_values.columns, {});
    columns.set_all_bits();
    as_values.store_values(by_row);
}

SPARSECL_BODY void require_equal_pattern(const row_reader& own, const row_reader& given) {
    if (!own.pattern.is_same_as(given.pattern)) require_equal_pattern(own.csr(), given.csr());
}

} // namespace sparsecl::detail
