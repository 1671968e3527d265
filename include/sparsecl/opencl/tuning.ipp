// The bodies of tuning.hpp.
#pragma once

#include "tuning.hpp"

#include "../core/types.hpp"

#include <bit>

namespace sparsecl::detail {

SPARSECL_BODY bool device_tuning::lanes_meet_at_barriers() const {
    return !has_independent_sub_groups && lanes == group_size;
}

SPARSECL_BODY std::size_t device_tuning::groups_for(std::size_t n) const {
    constexpr std::size_t shortest_cpu_run = 8192;
    const std::size_t groups = divide_up(n, has_gpu_shapes() ? group_size : shortest_cpu_run);
    return std::clamp<std::size_t>(groups, 1, max_groups);
}

inline constexpr cl_device_info compute_capability_major = 0x4000;

/// The cache hints in our PTX need compute capability 7.0, and its shapes the room that such cards
/// have.
inline bool takes_ptx(cl_device_id device) {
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

SPARSECL_BODY device_tuning choose_tuning(const device_info& device, std::string_view shapes) {
    if (!shapes.empty() && shapes != "gpu" && shapes != "cpu")
        fail<invalid_argument>({"SPARSECL_PROFILE must be gpu or cpu, not ", excerpt(shapes)});
    device_tuning tuning;
    tuning.local_memory = device_query<cl_ulong>(device.id, CL_DEVICE_LOCAL_MEM_SIZE);
    const std::size_t largest_group =
        std::bit_floor(std::min(device_query<std::size_t>(device.id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                tuning.local_memory / device_tuning::local_bytes_per_item));
    const std::size_t widest_sub_group = std::min(
        largest_group, std::bit_floor(tuning.local_memory / device_tuning::local_bytes_per_lane));
    const std::size_t units = std::max<std::size_t>(device.compute_units, 1);
    if (shapes == "cpu" || (shapes.empty() && !device.is_gpu) || widest_sub_group < 8) {
        tuning.max_groups = std::max(tuning.max_groups, 4 * units);
        return tuning;
    }
    tuning.group_size = std::min<std::size_t>(largest_group, 256);
    if (takes_ptx(device.id)) {
        tuning.chosen_back_end = back_end::nvidia;
        tuning.lanes = 32;
        tuning.groups_may_wait = tuning.has_independent_sub_groups = tuning.has_large_groups = true;
        const auto generation = device_query<cl_uint>(device.id, compute_capability_major);
        tuning.matrix_unit_rows = generation >= 9 ? 16 : generation == 8 ? 8 : 0;
    } else if (const std::size_t lanes = sub_group_lanes(device.id, widest_sub_group); lanes != 0) {
        tuning.chosen_back_end = back_end::intel;
        tuning.lanes = lanes;
        // On a CPU, PoCL makes the whole group meet at a sub-group's barrier.
        if (!device.is_gpu && device.platform == "Portable Computing Language")
            tuning.group_size = lanes;
    } else {
        tuning.lanes = tuning.group_size = std::min<std::size_t>(widest_sub_group, 64);
    }
    constexpr std::size_t resident_items_per_unit = 2048;
    tuning.max_groups = std::clamp<std::size_t>(units * resident_items_per_unit / tuning.group_size,
                                                32, device_tuning::most_gpu_groups);
    return tuning;
}

} // namespace sparsecl::detail
