// The bodies of scan.hpp.
#pragma once

#include "scan.hpp"

#include "map_reduce.hpp"

#include SPARSECL_KERNELS(primitives/lists.cl)
#include SPARSECL_KERNELS(primitives/scan.cl)

namespace sparsecl::detail {

SPARSECL_BODY buffer scan(const buffer& counts) {
    const context& ctx = counts.owner();
    const std::size_t n = counts.size() - 1;
    const std::size_t groups = groups_for(ctx, divide_up(n, 4));
    const std::size_t run = round_up(divide_up(n, groups), 4 * tuning_of(ctx).group_size);
    buffer partials = make_partials(ctx, tag_of<std::int64_t>, 2);
    const program_key program{{kernels::scan}, partials.type(), counts.type()};
    launch(ctx, program, "sum_runs", groups - 1, n, run, counts, partials);
    launch(ctx, program, "scan_runs", groups, n, run, counts, partials);
    return partials;
}

SPARSECL_BODY std::size_t scan_to_total(const buffer& counts) {
    std::uint64_t total = 0;
    scan(counts).read(channel_start(counts.owner(), 1) * sizeof(total), sizeof(total), &total);
    return total;
}

SPARSECL_BODY program_key list_program(type_tag index) {
    return {{kernels::lists}, index, index};
}

SPARSECL_BODY buffer compact(const buffer& flags) {
    buffer list = buffer::scratch(flags.owner(), flags.type(), scan_to_total(flags));
    map(flags.owner(), list_program(flags.type()), "list_flagged", flags.size() - 1, flags, list);
    return list;
}

} // namespace sparsecl::detail
