// The bodies of diagonal_matrix.hpp.
#pragma once

#include "diagonal_matrix.hpp"

#include "../primitives/scan.hpp"
#include "result.hpp"

namespace sparsecl::detail {

SPARSECL_BODY csr_arrays diagonal_of_size(const context& ctx, std::size_t size, type_tag index,
                                          type_tag value) {
    require_room_for(size, "entries of a diagonal matrix", ctx, index, value);
    csr_arrays a = allocate_result(buffer::recycled(ctx, index, size + 1), size, size, value);
    for (const buffer* list : {&a.pattern.row_offsets, &a.pattern.columns})
        map(ctx, list_program(index), "count_up", list->size(), *list);
    a.pattern.record().longest = std::min<std::size_t>(size, 1);
    return a;
}

} // namespace sparsecl::detail
