// The bodies of result.hpp.
#pragma once

#include "result.hpp"

#include "../host/validation.hpp"

namespace sparsecl::detail {

SPARSECL_BODY std::size_t most_entries(const context& ctx, type_tag index, type_tag value) {
    return std::min({index.bytes == 4 ? largest_index<std::int32_t> : largest_index<std::int64_t>,
                     ctx.device().max_buffer_bytes / std::max(index.bytes, value.bytes),
                     ctx.device().memory_bytes / (std::size_t{index.bytes} + value.bytes)});
}

SPARSECL_BODY void require_room_for(std::size_t entries, std::string_view what, const context& ctx,
                                    type_tag index, type_tag value) {
    require_index_holds(index, entries, what);
    if (entries > most_entries(ctx, index, value))
        fail<out_of_memory>({entries, " ", what, " need ",
                             saturating_product(entries, std::size_t{index.bytes} + value.bytes),
                             " bytes, and ", ctx.device().name, " holds at most ",
                             most_entries(ctx, index, value), " entries in one matrix"});
}

SPARSECL_BODY csr_arrays allocate_result(const buffer& row_offsets, std::size_t cols,
                                         std::size_t entries, type_tag value) {
    const context& ctx = row_offsets.owner();
    require_room_for(entries, "entries of the result", ctx, row_offsets.type(), value);
    return {{row_offsets.size() - 1, cols, row_offsets,
             buffer::recycled(ctx, row_offsets.type(), entries)},
            buffer::recycled(ctx, value, entries)};
}

} // namespace sparsecl::detail
