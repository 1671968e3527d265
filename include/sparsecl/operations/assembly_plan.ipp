// The bodies of assembly_plan.hpp.
#pragma once

#include "assembly_plan.hpp"

#include "../formats/pattern_steps.hpp"
#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"
#include "../primitives/sort.hpp"

#include SPARSECL_KERNELS(formats/assembly.cl)

namespace sparsecl::detail {

SPARSECL_BODY triplet_order::triplet_order(std::size_t rows, std::size_t cols,
                                           const strided& given_rows,
                                           const strided& given_columns) {
    require_same_context(given_rows.owner(), given_columns.owner());
    const context& ctx = given_rows.owner();
    const type_tag index = given_rows.type();
    const std::size_t count = given_rows.size;
    if (given_columns.size != count)
        fail<dimension_error>(
            {"there are ", count, " row indices but ", given_columns.size, " column indices"});
    require_index_holds(index, rows, "rows");
    require_index_holds(index, cols, "columns");
    require_index_holds(index, count, "triplets");

    sorted_keys sorted = sort(checked_copy(given_columns, cols, "column"), cols);
    const buffer row_list = checked_copy(given_rows, rows, "row");
    sorted = sort(gathered(sorted.order, strided::whole(row_list)), rows, sorted.order);
    const buffer columns = gathered(sorted.order, given_columns);
    terms.order = sorted.order.clone();

    const buffer flags = buffer::scratch(ctx, index, count + 1);
    map(ctx, {{kernels::assembly}, index, index}, "flag_new_positions", count, sorted.keys, columns,
        flags);
    terms.starts = compact(flags).clone();
    pattern = {rows, cols,
               offsets_of_rows(gathered(terms.starts, strided::whole(sorted.keys)), rows),
               buffer::allocate(ctx, index, terms.starts.size())};
    gather(terms.starts, strided::whole(columns), pattern.columns);
    // With duplicates, the number of values alone tells that they are not in the stored order.
    if (count == pattern.nnz() && has_moved_any())
        pattern.keep_given_order(new_shared<given_order>(terms));
}

SPARSECL_BODY bool triplet_order::has_moved_any() const {
    const context& ctx = pattern.owner();
    const buffer partials = make_partials(ctx, pattern.index());
    map(ctx, {{kernels::assembly}, pattern.index(), pattern.index()}, "any_moved",
        terms.order.size(), terms.order, partials);
    return any_flag(partials, groups_for(ctx, terms.order.size()));
}

} // namespace sparsecl::detail
