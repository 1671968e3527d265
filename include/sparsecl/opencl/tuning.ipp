// The bodies of tuning.hpp.
#pragma once

#include "tuning.hpp"

#include "../core/types.hpp"

#include <bit>

namespace sparsecl::detail {

SPARSECL_BODY std::size_t device_tuning::groups_for(std::size_t n) const {
    constexpr std::size_t shortest_cpu_run = 8192;
    const std::size_t groups = divide_up(n, has_gpu_shapes() ? group_size : shortest_cpu_run);
    return std::clamp<std::size_t>(groups, 1, max_groups);
}

SPARSECL_BODY std::string device_tuning::description() const {
    if (!has_gpu_shapes()) return "a CPU's shapes";
    return join({back_end_names[static_cast<std::size_t>(chosen_back_end)], ", ", max_groups,
                 " groups of ", group_size, ", sub-groups of ", lanes,
                 has_shuffles ? "" : " through local memory", ", triangles by ",
                 groups_may_wait ? "waiting"
                 : patience != 0 ? "bounded polling"
                                 : "levels"});
}

SPARSECL_BODY tuning_wishes tuning_wishes::from_environment() {
    tuning_wishes wishes{lower_case(environment("SPARSECL_PROFILE"))};
    if (!wishes.shapes.empty() && wishes.shapes != "gpu" && wishes.shapes != "cpu")
        fail<invalid_argument>(
            {"SPARSECL_PROFILE must be gpu or cpu, not ", excerpt(wishes.shapes)});

    if (const std::string name = lower_case(environment("SPARSECL_BACK_END")); !name.empty()) {
        if (name != "portable" && name != "standard")
            fail<invalid_argument>(
                {"SPARSECL_BACK_END must be portable or standard, not ", excerpt(name)});
        wishes.best_back_end = name == "portable" ? back_end::portable : back_end::standard;
    }

    if (const std::string size(environment("SPARSECL_GROUP_SIZE")); !size.empty()) {
        wishes.largest_group = std::strtoul(size.c_str(), nullptr, 10);
        if (wishes.largest_group == 0 || size.find_first_not_of("0123456789") != std::string::npos)
            fail<invalid_argument>(
                {"SPARSECL_GROUP_SIZE must be a positive whole number, not ", excerpt(size)});
    }
    return wishes;
}

/// Makes a tuning for each back end that a GPU can take.
class gpu_tunings {
public:
    gpu_tunings(const device_traits& device, std::size_t group_limit)
        : device_(device), largest_group_(std::min(device.largest_group, group_limit)),
          group_size_(std::bit_floor(
              std::min({largest_group_, device.local_memory / device_tuning::local_bytes_per_item,
                        std::size_t{256}}))),
          widest_sub_group_(
              std::min(group_size_,
                       std::bit_floor(device.local_memory / device_tuning::local_bytes_per_lane))) {
    }

    /// A ballot through local memory has a byte for every eight lanes.
    [[nodiscard]] bool has_room() const { return widest_sub_group_ >= 8; }

    /// The cache hints need compute capability 7.0 and PTX 7.4, which came with driver 470. PoCL's
    /// CUDA device has the same extension, and an older PTX.
    [[nodiscard]] bool takes_ptx() const {
        return device_.info.platform == "NVIDIA CUDA" && device_.compute_capability >= 7 &&
               std::strtoul(device_.info.driver.c_str(), nullptr, 10) >= 470 &&
               largest_group_ >= 1024 && device_.local_memory >= 48'000;
    }

    [[nodiscard]] device_tuning nvidia() const {
        device_tuning tuning = with_own_sub_groups(back_end::nvidia, 32);
        tuning.groups_may_wait = tuning.groups_can_meet = tuning.has_large_groups = true;
        tuning.patience = 0;
        const unsigned generation = device_.compute_capability;
        tuning.matrix_unit_rows = generation >= 9 ? 16 : generation == 8 ? 8 : 0;
        return tuning;
    }

    /// Apple's driver for AMD's cards has another compiler, and not this extension.
    [[nodiscard]] bool has_wavefronts() const {
        return device_.info.is_gpu && device_.has("cl_amd_device_attribute_query") &&
               device_.simd_width >= 32 && device_.simd_width <= widest_sub_group_;
    }

    [[nodiscard]] device_tuning amd() const {
        return with_own_sub_groups(back_end::amd, device_.simd_width);
    }

    /// Drivers of OpenCL 3.0 list cl_khr_subgroups only if sub-groups progress independently.
    [[nodiscard]] bool has_standard_sub_groups() const {
        return device_.has("cl_intel_subgroups") ||
               (device_.language >= 2 &&
                (device_.has("cl_khr_subgroups") || device_.has("cl_khr_subgroup_shuffle") ||
                 device_.has("cl_khr_subgroup_ballot")));
    }

    [[nodiscard]] device_tuning standard(unsigned language) const {
        const std::size_t pinned = pinned_lanes();
        device_tuning tuning = portable();
        // On a CPU, PoCL makes the whole group meet at a sub-group's barrier.
        if (pinned != 0 && !is_pocl_on_cpu())
            tuning = with_own_sub_groups(back_end::standard, pinned);
        if (pinned != 0) tuning.lanes = pinned;
        tuning.chosen_back_end = back_end::standard;
        tuning.language = language;
        tuning.extensions = {.is_pinned = pinned != 0,
                             .has_shuffle = language >= 2 && device_.has("cl_khr_subgroup_shuffle"),
                             .has_intel_shuffle = device_.has("cl_intel_subgroups"),
                             .has_ballot = language >= 2 && device_.has("cl_khr_subgroup_ballot")};
        tuning.has_shuffles =
            pinned != 0 && (tuning.extensions.has_shuffle || tuning.extensions.has_intel_shuffle);
        return tuning;
    }

    /// With the hardware's own width, the barriers of a group of one sub-group cost nothing.
    [[nodiscard]] device_tuning portable() const {
        const std::size_t width = device_.simd_width;
        const bool is_usable =
            std::has_single_bit(width) && width >= (device_.info.is_gpu ? 8 : 16) && width <= 64;
        constexpr std::size_t most_groups = 4096;
        // About as long as the launch that takes over may need.
        constexpr std::size_t usual_patience = 65'536;
        const bool has_wide_atomics =
            !device_.info.has_fp64 || device_.has("cl_khr_int64_base_atomics");
        return {.lanes = std::min(is_usable ? width : 32, widest_sub_group_),
                .group_size = group_size_,
                .max_groups = std::clamp<std::size_t>(work_items_of(device_.info) / group_size_, 32,
                                                      most_groups),
                .local_memory = device_.local_memory,
                .has_shuffles = false,
                .compiles_barriers_slowly = !device_.info.is_gpu,
                .patience = has_wide_atomics ? usual_patience : 0};
    }

private:
    [[nodiscard]] device_tuning with_own_sub_groups(back_end chosen, std::size_t lanes) const {
        device_tuning tuning = portable();
        tuning.chosen_back_end = chosen;
        tuning.lanes = lanes;
        tuning.has_shuffles = true;
        tuning.lanes_meet_at_barriers = tuning.compiles_barriers_slowly = false;
        return tuning;
    }

    /// 0 if no size serves. On Intel's GPUs, 16 leaves a lane twice the registers of 32.
    [[nodiscard]] std::size_t pinned_lanes() const {
        const auto& offered = device_.pinned_sizes;
        for (const std::size_t lanes : {16U, 32U, 8U, 64U})
            if (lanes <= widest_sub_group_ &&
                std::count(offered.begin(), offered.end(), lanes) != 0)
                return lanes;
        return 0;
    }

    [[nodiscard]] bool is_pocl_on_cpu() const {
        return !device_.info.is_gpu && device_.info.platform == "Portable Computing Language";
    }

    const device_traits& device_;
    std::size_t largest_group_;
    std::size_t group_size_;
    std::size_t widest_sub_group_;
};

SPARSECL_BODY std::vector<device_tuning> tunings_for(const device_traits& device,
                                                     const tuning_wishes& wishes) {
    const gpu_tunings gpu(device, wishes.largest_group);
    if (wishes.shapes == "cpu" || (wishes.shapes.empty() && !device.info.is_gpu) || !gpu.has_room())
        return {{.max_groups = std::max<std::size_t>(256, 4 * device.info.compute_units),
                 .local_memory = device.local_memory}};
    const back_end best = wishes.best_back_end;
    if (best >= back_end::nvidia && gpu.takes_ptx()) return {gpu.nvidia()};
    std::vector<device_tuning> all;
    if (best >= back_end::amd && gpu.has_wavefronts()) all.push_back(gpu.amd());
    if (best >= back_end::standard && gpu.has_standard_sub_groups())
        all.push_back(gpu.standard(device.language));
    // Intel's own extension needs no later language, which some of its drivers cannot compile.
    if (best >= back_end::standard && device.language > 1 && device.has("cl_intel_subgroups"))
        all.push_back(gpu.standard(1));
    all.push_back(gpu.portable());
    return all;
}

} // namespace sparsecl::detail
