// The bodies of row_reader.hpp.
#pragma once

#include "row_reader.hpp"

#include "../primitives/map_reduce.hpp"

#include SPARSECL_KERNELS(formats/convert.cl)
#include SPARSECL_KERNELS(formats/readers/csr.cl)

namespace sparsecl::detail {

SPARSECL_BODY row_reader row_reader::of_csr(const csr_pattern& pattern, const buffer& values) {
    return {kernels::csr_reader, pattern, values, pattern.columns};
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

SPARSECL_BODY void row_reader::store_columns() const {
    row_reader as_values = *this;
    as_values.values = std::exchange(as_values.columns, {});
    columns.set_all_bits();
    as_values.store_values(pattern.columns);
}

} // namespace sparsecl::detail
