// Chooses kernel shapes and sizes from a device's limits.
#pragma once

#include "../core/types.hpp"
#include "device.hpp"

#include <algorithm>
#include <bit>

namespace sparsecl::detail {

/// How the lanes of a team exchange values; see kernels/common/lanes.cl.
enum class lane_method { local_memory, sub_groups, ptx };

/// The defaults are the CPU shapes: groups of one work-item, each with a long run of work.
struct device_profile {
    /// The local memory that a work-item of the hungriest kernel takes.
    static constexpr std::size_t local_bytes_per_item = 160;
    /// The same for kernels that can make do with one team in a group.
    static constexpr std::size_t local_bytes_per_lane = 320;
    static constexpr std::size_t most_gpu_groups = 2048;

    lane_method method = lane_method::local_memory;
    std::size_t lanes = 1;
    std::size_t group_size = 1;
    /// Enough groups to fill the device, and so the most partial results of a reduction.
    std::size_t max_groups = 256;
    /// What a group may take.
    std::size_t local_memory = 0;
    /// Whether a running group is sure to get on while others wait for it, and to be seen by them.
    bool groups_may_wait = false;

    [[nodiscard]] bool has_gpu_shapes() const { return group_size > 1; }

    /// Whether each lane operation holds up the whole group.
    [[nodiscard]] bool lanes_meet_at_barriers() const {
        return method != lane_method::ptx && lanes == group_size;
    }

    [[nodiscard]] std::size_t resident_items() const { return max_groups * group_size; }
    /// A group's place is held until its slowest team is done, so products take small groups.
    [[nodiscard]] std::size_t small_group() const { return std::min<std::size_t>(group_size, 128); }

    /// The groups that share a loop over n elements.
    [[nodiscard]] std::size_t groups_for(std::size_t n) const {
        constexpr std::size_t shortest_cpu_run = 8192;
        const std::size_t groups = divide_up(n, has_gpu_shapes() ? group_size : shortest_cpu_run);
        return std::clamp<std::size_t>(groups, 1, max_groups);
    }
};

/// The cache hints in our PTX need compute capability 7.0, and its shapes the room that such cards
/// have.
inline bool takes_ptx(cl_device_id device) {
    constexpr cl_device_info compute_capability_major = 0x4000;
    return has_extension(device, "cl_nv_device_attribute_query") &&
           device_query<cl_uint>(device, compute_capability_major) >= 7 &&
           device_query<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= 1024 &&
           device_query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE) >= 48'000;
}

/// Sub-groups serve only where their size can be pinned, because kernels are compiled for it.
/// 0 if no size up to `most` serves.
inline std::size_t sub_group_lanes(cl_device_id device, std::size_t most) {
    constexpr cl_device_info sub_group_sizes = 0x4108;
    std::size_t bytes = 0;
    if (!has_extension(device, "cl_intel_subgroups") ||
        !has_extension(device, "cl_intel_required_subgroup_size") ||
        clGetDeviceInfo(device, sub_group_sizes, 0, nullptr, &bytes) != CL_SUCCESS)
        return 0;
    std::vector<std::size_t> offered(bytes / sizeof(std::size_t));
    check(clGetDeviceInfo(device, sub_group_sizes, bytes, offered.data(), nullptr), "a query");
    for (const std::size_t lanes : {16U, 32U, 8U})
        if (lanes <= most && std::find(offered.begin(), offered.end(), lanes) != offered.end())
            return lanes;
    return 0;
}

/// `shapes` is "gpu", "cpu", or empty for the device's own kind.
SPARSECL_NOINLINE inline device_profile choose_profile(const device_info& device,
                                                       std::string_view shapes) {
    if (!shapes.empty() && shapes != "gpu" && shapes != "cpu")
        fail<invalid_argument>({"SPARSECL_PROFILE must be gpu or cpu, not ", excerpt(shapes)});
    device_profile profile;
    profile.local_memory = device_query<cl_ulong>(device.id, CL_DEVICE_LOCAL_MEM_SIZE);
    const std::size_t largest_group =
        std::bit_floor(std::min(device_query<std::size_t>(device.id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                profile.local_memory / device_profile::local_bytes_per_item));
    const std::size_t widest_team = std::min(
        largest_group, std::bit_floor(profile.local_memory / device_profile::local_bytes_per_lane));
    const std::size_t units = std::max<std::size_t>(device.compute_units, 1);
    if (shapes == "cpu" || (shapes.empty() && !device.is_gpu) || widest_team < 8) {
        profile.max_groups = std::max(profile.max_groups, 4 * units);
        return profile;
    }
    profile.group_size = std::min<std::size_t>(largest_group, 256);
    if (takes_ptx(device.id)) {
        profile.method = lane_method::ptx;
        profile.lanes = 32;
        profile.groups_may_wait = true;
    } else if (const std::size_t lanes = sub_group_lanes(device.id, widest_team); lanes != 0) {
        profile.method = lane_method::sub_groups;
        profile.lanes = lanes;
        // On a CPU, PoCL makes the whole group meet at a sub-group's barrier.
        if (!device.is_gpu && device.platform == "Portable Computing Language")
            profile.group_size = lanes;
    } else {
        profile.lanes = profile.group_size = std::min<std::size_t>(widest_team, 64);
    }
    constexpr std::size_t resident_items_per_unit = 2048;
    profile.max_groups = std::clamp<std::size_t>(
        units * resident_items_per_unit / profile.group_size, 32, device_profile::most_gpu_groups);
    return profile;
}

} // namespace sparsecl::detail
