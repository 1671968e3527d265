// Prefix sums of indices, and the compaction that stands on them.
#pragma once

#include "map_reduce.hpp"

namespace sparsecl::detail {

/// `counts` has n counts and one spare element. Replaces each by the sum of those before it, so
/// that the last is the total. Returns a buffer whose second channel starts with that in 64 bits.
SPARSECL_NOINLINE inline buffer scan(const buffer& counts) {
    const context& ctx = counts.owner();
    const std::size_t n = counts.size() - 1;
    const std::size_t groups = groups_for(ctx, divide_up(n, 4));
    const std::size_t run = round_up(divide_up(n, groups), 4 * profile_of(ctx).group_size);
    buffer partials = make_partials(ctx, tag_of<std::int64_t>, 2);
    const recipe program{{kernels::scan}, partials.type(), counts.type()};
    launch(ctx, program, "sum_runs", groups - 1, n, run, counts, partials);
    launch(ctx, program, "scan_runs", groups, n, run, counts, partials);
    return partials;
}

/// Scans, and returns the total even if an index cannot hold it. Waits.
SPARSECL_NOINLINE inline std::size_t scan_to_total(const buffer& counts) {
    std::uint64_t total = 0;
    scan(counts).read(channel_start(counts.owner(), 1) * sizeof(total), sizeof(total), &total);
    return total;
}

inline recipe list_program(type_tag index) {
    return {{kernels::csr, kernels::lists}, index, index};
}

/// Scans flags, and returns the positions of those that were set. Waits.
SPARSECL_NOINLINE inline buffer compact(const buffer& flags) {
    buffer list = buffer::scratch(flags.owner(), flags.type(), scan_to_total(flags));
    map(flags.owner(), list_program(flags.type()), "list_flagged", flags.size() - 1, flags, list);
    return list;
}

} // namespace sparsecl::detail
