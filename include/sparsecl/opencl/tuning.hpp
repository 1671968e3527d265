// Chooses kernel shapes and sizes from a device's limits.
#pragma once

#include "traits.hpp"

#include <algorithm>
#include <array>

namespace sparsecl::detail {

/// The file of kernels/opencl/back_ends/ that supplies a device's capabilities.
enum class back_end { portable, standard, amd, nvidia };
inline constexpr std::array<std::string_view, 4> back_end_names{"portable", "standard", "amd",
                                                                "nvidia"};

/// What a driver has beside cl_khr_subgroups. See kernels/opencl/back_ends/standard.cl.
struct sub_group_extensions {
    bool is_pinned = false;
    bool has_shuffle = false;
    bool has_intel_shuffle = false;
    bool has_ballot = false;
};

/// The defaults are the CPU shapes: groups of one work-item, each with a long run of work. Host
/// code asks these members what a device can do, and never who made it.
struct device_tuning {
    /// The local memory that a work-item of the hungriest kernel takes.
    static constexpr std::size_t local_bytes_per_item = 176;
    /// The same for kernels that can make do with one sub-group in a group.
    static constexpr std::size_t local_bytes_per_lane = 320;

    back_end chosen_back_end = back_end::portable;
    sub_group_extensions extensions{};
    /// The major version of OpenCL C.
    unsigned language = 1;
    std::size_t lanes = 1;
    std::size_t group_size = 1;
    /// Enough groups to fill the device, and so the most partial results of a reduction.
    std::size_t max_groups = 256;
    /// What a group may take.
    std::size_t local_memory = 0;
    /// Whether a shuffle needs no local memory.
    bool has_shuffles = true;
    /// Whether each lane operation holds up the whole group. See program_key::flow.
    bool lanes_meet_at_barriers = true;
    /// A CPU's compiler copies code for each barrier, so loops that have one must stay rolled.
    bool compiles_barriers_slowly = true;
    /// Whether a group is sure to get on while others wait for it, and so is a sub-group.
    bool groups_may_wait = false;
    /// Whether the back end has a barrier of all resident groups.
    bool groups_can_meet = false;
    /// Without that promise: how often a sub-group polls for another group's result before it
    /// leaves its task to a later launch. 0 if polling does not work, or does not pay.
    std::size_t patience = 0;
    /// Up to about so many slices a level, a triangle is solved faster in one group's local memory
    /// than through the L2 cache. With 0, none is solved in local memory, not even in tiles.
    std::size_t narrow_level = 3;
    /// The tasks of a launch in which they may have to run one after the other. At a few
    /// microseconds each, it ends well within the two seconds after which Windows resets a GPU.
    std::size_t tasks_per_launch = std::size_t{1} << 17U;
    /// Whether groups of 1024 run well, with 48 KiB of local memory.
    bool has_large_groups = false;
    /// The rows of the tile that the matrix units multiply in double precision, or 0 without any.
    std::size_t matrix_unit_rows = 0;

    [[nodiscard]] bool has_gpu_shapes() const { return group_size > 1; }

    [[nodiscard]] std::size_t resident_items() const { return max_groups * group_size; }
    /// A group's place is held until its slowest sub-group is done, so products take small groups.
    [[nodiscard]] std::size_t small_group() const { return std::min<std::size_t>(group_size, 128); }

    /// The groups that share a loop over n elements.
    [[nodiscard]] std::size_t groups_for(std::size_t n) const;

    /// The back end and the shapes, for a person.
    [[nodiscard]] std::string description() const;
};

/// What a user may ask for. The defaults leave it all to the device.
struct tuning_wishes {
    /// "gpu" or "cpu".
    std::string shapes{};
    /// None beyond this one is tried.
    back_end best_back_end = back_end::nvidia;
    std::size_t largest_group = SIZE_MAX;

    /// Throws invalid_argument for a value that means nothing.
    static tuning_wishes from_environment();
};

/// The tunings that may serve, from the fastest to the plainest.
std::vector<device_tuning> tunings_for(const device_traits& device, const tuning_wishes& wishes);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "tuning.ipp"
#endif
