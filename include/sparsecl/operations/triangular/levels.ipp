// The bodies of levels.hpp.
#pragma once

#include "levels.hpp"

#include "../../host/validation.hpp"
#include "../../primitives/map_reduce.hpp"
#include "../../primitives/scan.hpp"
#include "../../primitives/sort.hpp"

#include SPARSECL_NESTED_KERNELS(formats/readers/csr.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/levels.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/slices.cl)

namespace sparsecl::detail::trsv {

inline program_key analysis_kernels(kernel_ref reader, type_tag index) {
    program_key program{{reader, kernels::trsv_levels, kernels::trsv_slices}, index, index};
    return program.define("STEPS", entries_per_round);
}

SPARSECL_BODY program_key analysis_kernels(type_tag index) {
    return analysis_kernels(kernels::csr_reader, index);
}

SPARSECL_BODY buffer find_triangle(const row_reader& a, const triangle_shape& shape,
                                   std::size_t longest, const buffer& pieces) {
    const type_tag index = a.pattern.index();
    buffer runs = buffer::recycled(a.owner(), index, 2 * a.pattern.rows);
    map(a.owner(), analysis_kernels(a.file, index), "find_triangle", a.pattern.rows, a,
        static_cast<cl_uint>(shape.is_upper), shape.block_offsets.size(), shape.block_offsets,
        longest, runs, pieces);
    return runs;
}

SPARSECL_BODY std::size_t find_levels(const row_reader& a, bool is_upper, const buffer& runs,
                                      const buffer& levels, cl_uint patience) {
    const context& ctx = a.owner();
    const device_tuning& tuning = tuning_of(ctx);
    const std::size_t tiles = divide_up(a.pattern.rows, tuning.lanes);
    const buffer counters = buffer::scratch(ctx, tag_of<std::int32_t>, 3);
    levels.set_all_bits();
    std::size_t depth = 1;
    // With the whole device polling, each poll takes longer, and most of all through atomics. After
    // a launch that gave up, an eighth as many sub-groups go on.
    const std::size_t share = tuning.groups_may_wait ? 2 : 8;
    std::size_t sub_groups =
        tuning.has_gpu_shapes() ? divide_up(tuning.resident_items() / tuning.lanes, share) : 1;
    // The rows of a tile may all need each other, but then take far less than a task each.
    const std::size_t tiles_per_launch = divide_up(16 * tuning.tasks_per_launch, tuning.lanes);
    for (std::size_t first = 0; first != tiles;) {
        const std::size_t end = std::min(first + tiles_per_launch, tiles);
        program_key program = analysis_kernels(a.file, a.pattern.index()).apart();
        if (sub_groups * tuning.lanes < tuning.group_size) program.group_size = tuning.lanes;
        counters.set_to_zero();
        launch(ctx, program, "find_levels",
               program.groups_on(tuning, std::min(sub_groups, end - first) * tuning.lanes), a,
               static_cast<cl_uint>(is_upper), runs, size_pair{first, end},
               sub_groups == 1 ? cl_uint{INT32_MAX} : patience, levels, counters);
        const std::vector<cl_uint> found = counters.to_host<cl_uint>();
        first = end - found[1];
        if (first != end) sub_groups = divide_up(sub_groups, 8);
        depth = std::max<std::size_t>(depth, found[2]);
    }
    return depth;
}

SPARSECL_BODY ordered_nodes::ordered_nodes(const row_reader& given, triangle_shape wanted)
    : matrix(given.without_values()), shape(std::move(wanted)) {
    const pattern_outline& a = matrix.pattern;
    const context& ctx = a.owner();
    const device_tuning& tuning = tuning_of(ctx);
    require_countable(a.rows);
    // A row that takes a sub-group more than two rounds is cut into pieces.
    const std::size_t longest = 2 * entries_per_round * tuning.lanes;
    const bool cuts = shape.cuts_long_rows && shape.has_levels && tuning.has_gpu_shapes() &&
                      cached_longest_row(a) > longest;
    const buffer pieces = cuts ? buffer::scratch(ctx, a.index(), a.rows + 1) : buffer();
    const buffer runs = find_triangle(matrix, shape, longest, pieces);
    buffer levels;
    if (shape.has_levels) {
        levels = buffer::scratch(ctx, tag_of<std::int32_t>, a.rows);
        depth = find_levels(matrix, shape.is_upper, runs, levels);
    }
    const std::size_t count = a.rows + (cuts ? scan_to_total(pieces) : 0);
    const std::size_t block_rows = std::max<std::size_t>(
        shape.block_rows != 0 ? std::min(shape.block_rows, a.rows) : a.rows, 1);
    const std::size_t bound = divide_up(a.rows, block_rows) * keys_per_block();
    require_countable(count);
    // Kernels read indices as unsigned, which doubles their range.
    require_index_holds(a.index(), bound / 2, "sort keys for the triangle's levels");

    const program_key program = analysis_kernels(a.index());
    const buffer unsorted = buffer::scratch(ctx, a.index(), 4 * count);
    keys = buffer::scratch(ctx, a.index(), count);
    map(ctx, program, "make_nodes", a.rows, runs, pieces, levels, block_rows, depth, unsorted,
        keys);
    const sorted_keys sorted = sort(keys, bound);
    keys = sorted.keys;
    numbers = sorted.order;
    nodes = buffer::recycled(ctx, a.index(), 4 * count);
    places = buffer::scratch(ctx, a.index(), count);
    map(ctx, program, "place_nodes", count, sorted.order, unsorted, nodes, places);
}

SPARSECL_BODY void ordered_nodes::require_countable(std::size_t nodes) {
    if (nodes > largest_index<std::int32_t>)
        fail<overflow_error>({"a triangle takes at most ", largest_index<std::int32_t>,
                              " rows, with the pieces of long ones, not ", nodes});
}

} // namespace sparsecl::detail::trsv
