// The bodies of permutation.hpp.
#pragma once

#include "permutation.hpp"

#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"
#include "../primitives/sort.hpp"
#include "selection.hpp"
#include "transposed.hpp"

namespace sparsecl::detail {

SPARSECL_BODY buffer checked_permutation(const strided& order, std::size_t size,
                                         std::string_view what) {
    if (order.size != size)
        fail<dimension_error>(
            {"a permutation of ", size, " ", what, "s needs that many indices, not ", order.size});
    buffer list = checked_copy(order, size, what);
    const sorted_keys sorted = sort(list, size);
    const buffer flags = buffer::scratch(list.owner(), list.type(), size + 1);
    map(list.owner(), list_program(list.type()), "flag_repeats", size, sorted.keys, flags);
    if (const buffer repeats = compact(flags); repeats.size() != 0)
        fail<invalid_argument>(
            {"the indices are no permutation: they name ", what, " ",
             index_at(sorted.keys, static_cast<std::size_t>(index_at(repeats, 0))),
             " more than once"});
    return list;
}

SPARSECL_BODY csr_arrays take_listed(const csr_arrays& a, const buffer& rows,
                                     const buffer& columns) {
    require_same_context(a.pattern.owner(), rows.owner());
    require_same_context(a.pattern.owner(), columns.owner());
    csr_arrays c = a;
    for (const buffer* list : {&rows, &columns}) {
        c = take_rows(c, {.rows = list->size(), .cols = c.pattern.cols, .list = *list});
        c = transpose(c, transpose_pattern(c.pattern));
    }
    return c;
}

SPARSECL_BODY csr_arrays take_repeated(const csr_arrays& a, const buffer& rows,
                                       const buffer& columns) {
    const context& ctx = a.pattern.owner();
    require_same_context(ctx, rows.owner());
    const buffer places = buffer::scratch(ctx, rows.type(), a.pattern.rows + 1);
    places.set_to_zero();
    map(ctx, list_program(rows.type()), "flag_listed", rows.size(), rows, places);
    const csr_arrays once = take_listed(a, compact(places), columns);
    return take_rows(once, {.rows = rows.size(),
                            .cols = columns.size(),
                            .list = gathered(rows, strided::whole(places))});
}

} // namespace sparsecl::detail
