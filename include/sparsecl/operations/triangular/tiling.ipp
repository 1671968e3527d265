// The bodies of tiling.hpp.
#pragma once

#include "tiling.hpp"

#include "../../host/validation.hpp"
#include "../../primitives/map_reduce.hpp"
#include "../../primitives/sort.hpp"

#include SPARSECL_NESTED_KERNELS(formats/readers/csr.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/tiles.cl)
#include SPARSECL_NESTED_KERNELS(operations/triangular/tiling.cl)

namespace sparsecl::detail::trsv {

inline program_key tiling_kernels(type_tag index, std::size_t room) {
    program_key program{{kernels::csr_reader, kernels::trsv_tiling}, index, index};
    return program.define("STEPS", entries_per_round).define("TILE_NODES", room).apart();
}

/// Two groups of this size fit on a multiprocessor. Larger ones slow their own working sub-groups.
inline constexpr std::size_t tile_group = 512;

inline std::size_t room_of_tile(const device_tuning& tuning, type_tag value) {
    constexpr std::size_t set_aside = 2048; // for the sub-groups' own slots
    return (std::min<std::size_t>(tuning.local_memory, 49'152) - set_aside) / value.bytes;
}

/// 0 if a sync-free solve through the L2 cache is quicker.
inline std::size_t rows_of_tile(const ordered_nodes& order, type_tag value) {
    const pattern_outline& a = order.matrix.pattern;
    const device_tuning& tuning = tuning_of(a.owner());
    if (!tuning.groups_may_wait || tuning.narrow_level == 0 || !order.shape.has_levels ||
        a.rows == 0)
        return 0;

    // On the H100, a chain loses 0.7 us at each tile that it enters, and a tile takes 0.05 us for
    // each slice. Meshes in two and three dimensions balance those near this size.
    constexpr std::size_t usual_entries = 28'000; // of both triangles
    constexpr std::size_t fewest_rows = 1200;
    const std::size_t room = room_of_tile(tuning, value);
    const std::size_t rows =
        std::min(room, std::max(usual_entries * a.rows / (a.nnz() + 1), fewest_rows));
    if (const std::size_t block = order.shape.block_rows; block != 0)
        return block > room ? rows : std::max<std::size_t>(rows / block, 1) * block;

    // Few or wide levels wait for memory, not for each other. And tiles that are not resident
    // together go through their levels one after the other.
    constexpr std::size_t fewest_levels = 16;
    constexpr std::size_t most_waves = 8;
    const std::size_t resident = tuning.resident_items() / (2 * tile_group);
    const bool pays =
        order.depth >= fewest_levels && a.nnz() / order.depth <= tuning.resident_items() &&
        a.rows / rows * std::min(order.depth, rows) <= most_waves * resident * order.depth;
    return pays ? rows : 0;
}

SPARSECL_BODY std::optional<ordered_nodes> tiling::if_it_pays(const ordered_nodes& order,
                                                              type_tag value) {
    const pattern_outline& a = order.matrix.pattern;
    const context& ctx = a.owner();
    const std::size_t tile_rows = rows_of_tile(order, value);
    if (tile_rows == 0) return {};
    const std::size_t key_bound = divide_up(a.rows, tile_rows) * order.keys_per_block();
    // Kernels read indices as unsigned, which doubles their range.
    if (a.index().bytes == 4 && key_bound / 2 > largest_index<std::int32_t>) return {};

    const std::size_t count = order.keys.size();
    const program_key program = tiling_kernels(a.index(), room_of_tile(tuning_of(ctx), value));
    const std::size_t groups =
        program.groups_on(tuning_of(ctx), std::min(count, tuning_of(ctx).resident_items()));
    const buffer keys = buffer::scratch(ctx, a.index(), count);
    launch(ctx, program, "find_tile_keys", groups, count, order.nodes, order.keys,
           round_up(a.rows, tile_rows), static_cast<cl_uint>(order.shape.is_upper), tile_rows,
           order.keys_per_block(), keys);
    const sorted_keys sorted = sort(keys, key_bound);
    ordered_nodes tiled = order;
    tiled.shape.block_rows = tile_rows;
    tiled.nodes = buffer::recycled(ctx, a.index(), order.nodes.size());
    tiled.keys = sorted.keys;
    tiled.places = buffer::scratch(ctx, a.index(), count);
    tiled.numbers = {};
    launch(ctx, program, "place_in_tiles", groups, count, sorted.order, order.nodes, order.numbers,
           tiled.nodes, tiled.places);
    return tiled;
}

SPARSECL_BODY tiling::tiling(const ordered_nodes& order, const buffer& slices,
                             const buffer& sources, type_tag value)
    : room_(room_of_tile(tuning_of(slices.owner()), value)) {
    const context& ctx = slices.owner();
    const device_tuning& tuning = tuning_of(ctx);
    const auto words = [&](std::size_t count) {
        return buffer::recycled(ctx, tag_of<std::int32_t>, count);
    };
    const std::size_t count = slices.size() / 4;
    firsts_ = words(2 * (divide_up(order.matrix.pattern.rows, order.shape.block_rows) + 1));
    // Only a very deep triangle could keep a display's watchdog waiting.
    const std::size_t most_levels = 16 * tuning.tasks_per_launch;
    tiles_a_launch_ = order.depth <= most_levels ? firsts_.size()
                                                 : divide_up(most_levels, order.shape.block_rows);
    slices_ = words(4 * count);
    codes_ = words(sources.size());
    const program_key program = tiling_kernels(slices.type(), room_);
    launch(ctx, program, "encode_slices", program.groups_on(tuning, count * tuning.lanes), count,
           slices, order.keys, order.keys_per_block(), sources, codes_, slices_, firsts_);
}

SPARSECL_BODY void tiling::solve(const right_sides& sides, const buffer& targets,
                                 const buffer& values, const buffer& inverses) const {
    const context& ctx = values.owner();
    program_key program{{kernels::trsv_tiles}, values.type(), targets.type()};
    program.define("STEPS", entries_per_round).define("AWAITED", entries_per_round);
    program.define("TILE_NODES", room_).define("SYNC_FREE", 1).define("PATIENCE", 0);
    program.define("HAS_SEVERAL_SIDES", sides.count > 1 ? 1 : 0);
    program.apart().group_size = tile_group;

    const std::size_t pitch = targets.size() + 1;
    const buffer in_order = buffer::scratch(ctx, values.type(), sides.count * pitch);
    const buffer results = buffer::scratch(ctx, values.type(), sides.count * pitch);
    results.set_all_bits(); // all ones: the sentinel
    const std::size_t tiles = firsts_.size() / 2 - 1;
    for (std::size_t first = 0; first < tiles; first += tiles_a_launch_) {
        const std::size_t groups = std::min(tiles_a_launch_, tiles - first);
        launch(ctx, program, "solve_tiles", groups * sides.count, static_cast<cl_uint>(groups),
               pitch, firsts_, slices_, codes_, values, inverses, targets, sides.b, sides.x,
               sides.steps, in_order, results);
    }
}

} // namespace sparsecl::detail::trsv
