// The bodies of wrapping.hpp.
#pragma once

#include "wrapping.hpp"

#include "../primitives/lists.hpp"

#include SPARSECL_KERNELS(operations/validate.cl)

namespace sparsecl::detail {

SPARSECL_BODY void validate_on_device(const csr_pattern& given) {
    const context& ctx = given.owner();
    const buffer partials = make_partials(ctx, tag_of<std::int64_t>);
    const program_key program{{kernels::validate}, partials.type(), given.index()};
    const auto first_bad_row = [&](const char* name, std::size_t n, const auto&... arrays) {
        map(ctx, program, name, n, arrays..., partials);
        std::uint64_t from_end = 0;
        read_totals(partials, groups_for(ctx, n), reduction::maximum, &from_end);
        return given.rows - from_end;
    };
    // Through a kernel, since the host may have no access.
    const auto offset = [&](std::size_t row) {
        return index_at(scratch_copy({given.row_offsets, row, 1}).storage, 0);
    };
    if (offset(0) != 0 || offset(given.rows) != static_cast<std::int64_t>(given.nnz()))
        fail<invalid_argument>({"row offsets must go from 0 to the ", given.nnz(),
                                " entries, not from ", offset(0), " to ", offset(given.rows)});
    if (const std::size_t row = first_bad_row("find_falling_offset", given.rows, given.row_offsets);
        row != given.rows)
        fail<invalid_argument>({"row offsets decrease at row ", row});
    require_inside(given.columns, given.cols, "column");
    if (const std::size_t row =
            first_bad_row("find_unsorted_row", given.nnz(), given, given.columns);
        row != given.rows)
        fail<invalid_argument>({"the columns of row ", row,
                                " are not sorted, or one repeats; assemble() takes such entries"});
}

} // namespace sparsecl::detail
