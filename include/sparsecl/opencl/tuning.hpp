// Chooses kernel shapes and sizes from a device's limits.
#pragma once

#include "device.hpp"

#include <algorithm>

namespace sparsecl::detail {

/// The file of kernels/opencl/back_ends/ that supplies a device's capabilities.
enum class back_end { portable, intel, nvidia };

/// The defaults are the CPU shapes: groups of one work-item, each with a long run of work. Host
/// code asks these members what a device can do, and never who made it.
struct device_tuning {
    /// The local memory that a work-item of the hungriest kernel takes.
    static constexpr std::size_t local_bytes_per_item = 160;
    /// The same for kernels that can make do with one sub-group in a group.
    static constexpr std::size_t local_bytes_per_lane = 320;
    static constexpr std::size_t most_gpu_groups = 2048;

    back_end chosen_back_end = back_end::portable;
    std::size_t lanes = 1;
    std::size_t group_size = 1;
    /// Enough groups to fill the device, and so the most partial results of a reduction.
    std::size_t max_groups = 256;
    /// What a group may take.
    std::size_t local_memory = 0;
    /// Whether a running group is sure to get on while others wait for it, and to be seen by them.
    bool groups_may_wait = false;
    /// The same for the sub-groups of one group, which then need no common barriers.
    bool has_independent_sub_groups = false;
    /// Whether groups of 1024 run well, with 48 KiB of local memory.
    bool has_large_groups = false;
    /// The rows of the tile that the matrix units multiply in double precision, or 0 without any.
    std::size_t matrix_unit_rows = 0;

    [[nodiscard]] bool has_gpu_shapes() const { return group_size > 1; }

    /// Whether each lane operation holds up the whole group.
    [[nodiscard]] bool lanes_meet_at_barriers() const;

    [[nodiscard]] std::size_t resident_items() const { return max_groups * group_size; }
    /// A group's place is held until its slowest sub-group is done, so products take small groups.
    [[nodiscard]] std::size_t small_group() const { return std::min<std::size_t>(group_size, 128); }

    /// The groups that share a loop over n elements.
    [[nodiscard]] std::size_t groups_for(std::size_t n) const;
};

/// `shapes` is "gpu", "cpu", or empty for the device's own kind.
device_tuning choose_tuning(const device_info& device, std::string_view shapes);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "tuning.ipp"
#endif
