// CG on a small matrix, with many iterations in each launch.
#pragma once

#include "../formats/pattern_steps.hpp"
#include "../formats/storage.hpp"
#include "../primitives/lists.hpp"
#include "cg_method.hpp"

#include <bit>
#include <numeric>

#include SPARSECL_KERNELS(solvers/cg_resident.cl)

namespace sparsecl::detail {

/// How the rows lie over groups that are all resident. See kernels/solvers/cg_resident.cl.
struct resident_shape {
    static constexpr std::size_t long_share = 32;
    static constexpr std::size_t most_long_rows = 16;

    std::size_t group_size;
    std::size_t groups;
    std::size_t rows_a_group;
    /// The lanes of a row.
    std::size_t width;

    /// None unless the system is a small matrix with a diagonal preconditioner, or with none. Waits
    /// if it has long rows.
    static std::optional<resident_shape> of(const linear_system& system) {
        // On an H100, fewer make the meetings slower than the work. With more, reading three
        // vectors in the place of one costs more than the launches.
        constexpr std::size_t usual_entries_an_item = 3;
        constexpr std::size_t most_entries_an_item = 24;
        const context& ctx = system.x.owner();
        const device_tuning& tuning = tuning_of(ctx);
        const sparse_storage* const a = system.a->as_matrix();
        if (!tuning.has_gpu_shapes() || a == nullptr || system.ranks != nullptr ||
            (system.m && system.m->as_diagonal() == nullptr))
            return {};
        const std::size_t group_size = tuning.groups_can_meet ? 512 : tuning.group_size;
        const std::size_t most_groups =
            tuning.groups_can_meet
                ? std::min<std::size_t>(ctx.device().compute_units, tuning.max_groups)
                : 1;
        const std::size_t rows = a->pattern.rows;
        const std::size_t entries = a->pattern.nnz();
        if (entries == 0 ||
            std::max(rows, entries / most_entries_an_item) > most_groups * group_size)
            return {};

        const std::size_t groups = std::min(
            most_groups, divide_up(std::max(rows, entries / usual_entries_an_item), group_size));
        const std::size_t rows_a_group = divide_up(rows, groups);
        const std::size_t width = std::bit_floor(std::min(tuning.lanes, group_size / rows_a_group));
        const resident_shape shape{group_size, divide_up(rows, rows_a_group), rows_a_group, width};
        return shape.takes_long_rows_of(a->outline()) ? std::optional(shape) : std::nullopt;
    }

private:
    /// Whether the long rows are few and short enough, given that all may fall to one group.
    [[nodiscard]] bool takes_long_rows_of(const pattern_outline& a) const {
        const std::size_t longest = cached_longest_row(a);
        if (longest <= long_share * width) return true;
        const std::vector<std::uint32_t> counts = histogram(row_lengths(a), a.rows);
        const auto first =
            static_cast<std::ptrdiff_t>(std::min(long_share * width + 1, histogram_bins - 1));
        const std::size_t count = std::reduce(counts.begin() + first, counts.end());
        return count <= most_long_rows && count * longest <= 2 * long_share * group_size;
    }
};

/// If the device has no room for all groups at once, it goes on as cg_method.
class resident_cg_method final : public cg_method {
public:
    resident_cg_method(const linear_system& given, const resident_shape& shape)
        : cg_method(given, 2 * channels), shape_(shape), rows_(given.a->as_matrix()->reader()),
          vectors_(buffer::scratch(x.owner(), x.type(), 6 * x.size)),
          counters_(buffer::scratch(x.owner(), tag_of<std::int32_t>, 3)),
          in_steps_(std::exchange(program, with_state(rows_.program(kernels::cg_resident)))) {
        // With the loads of eight entries under way, most lanes wait for memory once an iteration.
        const bool has_registers = tuning_of(x.owner()).groups_can_meet && x.type().bytes <= 8;
        program.define("DIAGONAL", given.m ? 1 : 0).define("AT_ONCE", has_registers ? 8 : 2);
        program.define("LONG_SHARE", resident_shape::long_share)
            .define("MOST_LONG_ROWS", resident_shape::most_long_rows);
        program.group_size = shape.group_size;
    }

    [[nodiscard]] bool stops_at_once() const override { return in_steps_.has_value(); }

    bool take_more_care() override {
        if (!in_steps_ || !was_crowded_out()) return false;
        program = *std::exchange(in_steps_, std::nullopt);
        return true;
    }

    void iterate_through(std::size_t first, std::size_t end) override {
        if (!in_steps_) return cg_method::iterate_through(first, end);
        step_in(shape_.groups, x.size, "cg_iterate", no_sums, end, rows_,
                static_cast<cl_uint>(shape_.width), static_cast<cl_uint>(shape_.rows_a_group),
                real(matrix_scale), diagonal(), vectors_, x, counters_, norm_weights);
    }

    void end_cycle(std::size_t iterations) override {
        if (!in_steps_) cg_method::end_cycle(iterations);
    }

private:
    /// The kernel's CHANNELS.
    static constexpr std::size_t channels = 5;

    void begin() override {
        if (!in_steps_) return cg_method::begin();
        vectors_.set_to_zero();
        counters_.set_to_zero();
        first_direction({vectors_, 0, x.size});
    }

    resident_shape shape_;
    row_reader rows_;
    buffer vectors_;
    buffer counters_;
    /// The program of cg_method, until that takes over.
    std::optional<program_key> in_steps_;
};

} // namespace sparsecl::detail
