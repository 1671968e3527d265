// The bodies of scaling.hpp.
#pragma once

#include "scaling.hpp"

#include "change_entries.hpp"

#include SPARSECL_KERNELS(operations/scaling.cl)

namespace sparsecl::detail {

SPARSECL_BODY void scale_entries(sparse_storage& a, const strided& factors, bool by_column) {
    require_same_context(a.pattern.owner(), factors.owner());
    const std::size_t needed = by_column ? a.pattern.cols : a.pattern.rows;
    if (factors.size != needed)
        fail<dimension_error>({"scaling ", needed, by_column ? " columns" : " rows",
                               " needs as many factors, not ", factors.size});
    a.require_writable();
    const row_reader rows = a.reader();
    program_key program = task_program(rows, kernels::scaling);
    program.define("REAL_FACTORS", factors.type() != a.values.type() ? 1 : 0);
    change_stored(a, rows, program, "scale_entries", static_cast<cl_uint>(by_column),
                  apart_from(factors, strided::whole(rows.values)));
}

} // namespace sparsecl::detail
