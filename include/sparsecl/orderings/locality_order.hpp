// Finds a numbering in which neighbours are near each other, for a mesh whose given numbering
// scatters the reads of x. All of it runs on the device.
#pragma once

#include "../formats/cells.hpp"
#include "../opencl/profiling.hpp"
#include "../optimize/choice.hpp"
#include "../optimize/sorted_storage.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/sort.hpp"

#include <bit>

#include SPARSECL_KERNELS(orderings/cuthill_mckee.cl)

namespace sparsecl::detail {

/// See kernels/orderings/cuthill_mckee.cl.
class breadth_first_order {
public:
    /// A longer row is a hub, which brings all vertices within a few levels of each other.
    static constexpr std::size_t longest_row = 1024;

    /// For a square pattern with fewer than 2^29 rows, none longer than `longest_row`. The `block`
    /// rows of a node stay together. Where the levels are too narrow to be worth their launches, it
    /// leaves the rest unordered. Waits.
    static row_order of(const csr_pattern& a, std::size_t block) {
        const context& ctx = a.owner();
        const breadth_first_order search(block == 1 ? a : cell_layout(a, block).pattern);
        row_order found;
        found.rows = buffer::allocate(ctx, a.index(), a.rows);
        found.places = buffer::allocate(ctx, a.index(), a.rows);
        map(ctx, search.program_, "spread_over_nodes", a.rows, search.final_order(), block,
            found.rows, found.places);
        return found;
    }

private:
    /// Runs the whole search. Waits.
    explicit breadth_first_order(const csr_pattern& graph)
        : graph_(graph),
          mean_row_(divide_up(graph.nnz(), graph.rows)), program_{{kernels::cuthill_mckee},
                                                                  tag_of<std::int64_t>,
                                                                  graph.index()},
          order_(words(graph.rows)), reached_(search()) {}

    /// The search may have this many levels, and one more for so many entries that it reaches. On
    /// an H100, a level takes as long as those entries lose in a thousand scattered products.
    static constexpr std::size_t free_levels = 256;
    static constexpr std::size_t entries_a_level = 2048;
    static constexpr std::size_t levels_a_look = 32;

    [[nodiscard]] buffer words(std::size_t count) const {
        return buffer::scratch(graph_.owner(), tag_of<std::int32_t>, count);
    }

    /// Returns how many vertices it has put in order.
    [[nodiscard]] std::size_t search() const {
        const context& ctx = graph_.owner();
        const std::size_t n = graph_.rows;
        // An item has a few entries in the mean, and at most 32.
        const auto log_width = static_cast<cl_uint>(
            std::bit_width(std::max(mean_row_ / 4, (cached_longest_row(graph_) - 1) / 32)));
        const std::size_t groups = tuning_of(ctx).max_groups / 2;
        const buffer ends =
            words(free_levels + mean_row_ * n / entries_a_level + levels_a_look + 2);
        const buffer vertices = words(4 * n);
        const buffer keys = words(4 * n);
        const buffer children = words(n << log_width);
        const buffer partials = make_partials(ctx, tag_of<std::int64_t>);
        ends.set_to_zero();
        map(ctx, program_, "open_vertices", n, graph_.row_offsets, graph_.columns, vertices);
        for (cl_uint level = 0;;) {
            const auto step = [&](const char* name, const auto&... more) {
                launch(ctx, program_, name, groups, n, graph_.row_offsets, graph_.columns,
                       log_width, level, ends, order_, vertices, children, partials, more...);
            };
            for (std::size_t k = 0; k < levels_a_look; ++k, ++level) {
                step("find_children");
                step("place_children", keys);
            }
            std::array<cl_uint, 3> reached{};
            ends.read((level - 1) * sizeof(cl_uint), sizeof(reached), reached.data());
            if (reached[2] == n || reached[2] == reached[0] ||
                level >= free_levels + mean_row_ * reached[2] / entries_a_level)
                return reached[2];
        }
    }

    /// Those that were not reached come last.
    [[nodiscard]] buffer final_order() const {
        // A multiple of each size of node up to 8, so that it cuts none.
        constexpr std::size_t window = 4 * std::size_t{840};
        const std::size_t long_row = mean_row_ * 3 / 2;
        const std::size_t last = 2 * (graph_.rows + window);
        const buffer keys = buffer::scratch(graph_.owner(), graph_.index(), graph_.rows);
        fill_range(strided::whole(keys), scalar::of(keys.type(), static_cast<double>(last)));
        map(graph_.owner(), program_, "find_order_keys", reached_, graph_.row_offsets, order_,
            window, long_row, keys);
        return sort(keys, last + 1).order;
    }

    csr_pattern graph_;
    std::size_t mean_row_;
    program_key program_;
    buffer order_;
    std::size_t reached_;
};

/// The matrix in such a numbering, and in its fastest layout. Null unless that saves much. Waits.
inline std::shared_ptr<const sorted_storage> renumbered_if_it_pays(const csr_arrays& from,
                                                                   std::size_t block) {
    const csr_pattern& a = from.pattern;
    // The first-level caches hold a shorter x, wherever it is read.
    const device_tuning& tuning = tuning_of(a.owner());
    if (!tuning.has_gpu_shapes() || a.rows != a.cols || a.rows > largest_index<std::int32_t> / 4 ||
        4 * std::min(a.rows, a.nnz()) < tuning.resident_items())
        return {};
    // A scattered entry costs about three times as much as another.
    const std::size_t scattered = row_order::scattered_entries(a, {}, {});
    if (10 * scattered < a.nnz() || cached_longest_row(a) > breadth_first_order::longest_row)
        return {};
    const profile_scope scope(a.owner(), "renumbering");
    auto made =
        new_shared<sorted_storage>(from, breadth_first_order::of(a, block), fastest_by_model,
                                   sorted_storage::sorts::rows_and_columns);
    const std::size_t left = row_order::scattered_entries(made->inner()->kept_pattern(), {}, {});
    return 2 * left < scattered ? made : nullptr;
}

} // namespace sparsecl::detail
