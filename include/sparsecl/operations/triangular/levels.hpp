// Finds the levels of a triangle's rows, and puts its nodes in their order.
#pragma once

#include "../../formats/csr_pattern.hpp"
#include "../../primitives/lists.hpp"
#include "../../primitives/sort.hpp"

namespace sparsecl::detail::trsv {

/// The entries that a lane takes in one round.
inline constexpr std::size_t lane_steps = 4;
/// The keys of a phase, as in kernels/trsv/order.cl. A level has two phases.
inline constexpr std::size_t keys_per_phase = 8;

struct triangle_shape {
    bool is_upper = false;
    /// If not 0, the rows form independent blocks of this many.
    std::size_t block_rows = 0;
    /// Jacobi sweeps do without.
    bool has_levels = true;
    bool cuts_long_rows = true;
};

inline recipe analysis_kernels(type_tag index) {
    recipe program{{kernels::csr, kernels::trsv_nodes, kernels::trsv_levels, kernels::trsv_order,
                    kernels::trsv_slices},
                   index,
                   index};
    return program.define("STEPS", lane_steps);
}

/// The rows' runs in the strict triangle. If there is room for them, also their numbers of pieces.
inline buffer find_triangle(const csr_pattern& a, bool is_upper, std::size_t longest = SIZE_MAX,
                            const buffer& pieces = {}) {
    buffer runs = buffer::recycled(a.owner(), a.index(), 2 * a.rows);
    map(a.owner(), analysis_kernels(a.index()), "find_triangle", a.rows, a.row_offsets, a.columns,
        static_cast<cl_uint>(is_upper), longest, runs, pieces);
    return runs;
}

/// Fills `levels`, and returns how many there are. Waits.
inline std::size_t find_levels(const csr_pattern& a, bool is_upper, const buffer& runs,
                               const buffer& levels, cl_uint patience = 4096) {
    const context& ctx = a.owner();
    const device_profile& profile = profile_of(ctx);
    const std::size_t tiles = divide_up(a.rows, profile.lanes);
    const buffer words = buffer::scratch(ctx, tag_of<std::int32_t>, 3);
    levels.set_to_padding();
    std::size_t depth = 1;
    // With the whole device looking, each look takes longer.
    std::size_t teams = profile.has_gpu_shapes() ? profile.resident_items() / profile.lanes / 2 : 1;
    for (std::size_t left = tiles; left != 0; teams = divide_up(teams, 8)) {
        recipe program = analysis_kernels(a.index());
        if (teams * profile.lanes < profile.group_size) program.group_size = profile.lanes;
        words.set_to_zero();
        launch(ctx, program, "find_levels",
               divide_up(std::min(teams, left) * profile.lanes, program.group_size_on(profile)),
               static_cast<cl_uint>(a.rows), static_cast<cl_uint>(is_upper), runs, a.columns,
               static_cast<cl_uint>(tiles - left), teams == 1 ? cl_uint{INT32_MAX} : patience,
               levels, words);
        const std::vector<cl_uint> tally = words.to_host<cl_uint>();
        left = tally[1];
        depth = std::max<std::size_t>(depth, tally[2]);
    }
    return depth;
}

/// See kernels/trsv/nodes.cl.
struct ordered_nodes {
    /// For a square pattern. Waits.
    ordered_nodes(const csr_pattern& a, const triangle_shape& wanted) : pattern(a), shape(wanted) {
        const context& ctx = a.owner();
        const device_profile& profile = profile_of(ctx);
        require_countable(a.rows);
        const std::size_t longest = 2 * lane_steps * profile.lanes;
        const bool cuts = shape.cuts_long_rows && shape.has_levels && profile.has_gpu_shapes() &&
                          known_longest_row(a) > longest;
        const buffer pieces = cuts ? buffer::scratch(ctx, a.index(), a.rows + 1) : buffer();
        const buffer runs = find_triangle(a, shape.is_upper, longest, pieces);
        buffer levels;
        if (shape.has_levels) {
            levels = buffer::scratch(ctx, tag_of<std::int32_t>, a.rows);
            depth = find_levels(a, shape.is_upper, runs, levels);
        }
        const std::size_t count = a.rows + (cuts ? scan_to_total(pieces) : 0);
        const std::size_t block_rows = std::max<std::size_t>(
            shape.block_rows != 0 ? std::min(shape.block_rows, a.rows) : a.rows, 1);
        const std::size_t bound = divide_up(a.rows, block_rows) * keys_per_block();
        require_countable(count);
        require_index_holds(a.index(), bound / 2, "sort keys for the triangle's levels");

        const recipe program = analysis_kernels(a.index());
        const buffer unsorted = buffer::scratch(ctx, a.index(), 4 * count);
        keys = buffer::scratch(ctx, a.index(), count);
        map(ctx, program, "make_nodes", a.rows, runs, pieces, levels, block_rows, depth, unsorted,
            keys);
        const sorted_keys sorted = sort(keys, bound);
        keys = sorted.keys;
        nodes = buffer::recycled(ctx, a.index(), 4 * count);
        places = buffer::scratch(ctx, a.index(), count);
        map(ctx, program, "place_nodes", count, sorted.order, unsorted, nodes, places);
    }

    [[nodiscard]] std::size_t keys_per_block() const { return 2 * depth * keys_per_phase; }

    csr_pattern pattern;
    triangle_shape shape;
    std::size_t depth = 1;
    buffer nodes;
    buffer keys;
    /// Where each row, and then each piece, lies among the nodes.
    buffer places;

private:
    /// Levels and tickets have 32 bits.
    static void require_countable(std::size_t nodes) {
        if (nodes > largest_index<std::int32_t>)
            fail<overflow_error>({"a triangle takes at most ", largest_index<std::int32_t>,
                                  " rows, with the pieces of long ones, not ", nodes});
    }
};

} // namespace sparsecl::detail::trsv
