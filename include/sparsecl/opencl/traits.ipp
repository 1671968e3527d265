// The bodies of traits.hpp.
#pragma once

#include "traits.hpp"

namespace sparsecl::detail {

SPARSECL_BODY bool device_traits::has(std::string_view extension) const {
    return has_word(extensions, extension);
}

/// Empty if the driver does not know the query.
template <class Element>
std::vector<Element> optional_query(cl_device_id device, cl_device_info what) {
    std::size_t bytes = 0;
    if (clGetDeviceInfo(device, what, 0, nullptr, &bytes) != CL_SUCCESS) return {};
    std::vector<Element> all(bytes / sizeof(Element));
    if (!all.empty()) check(clGetDeviceInfo(device, what, bytes, all.data(), nullptr), "a query");
    return all;
}

SPARSECL_BODY device_traits traits_of(const device_info& device) {
    // Older headers lack these names.
    constexpr cl_device_info preferred_group_multiple = 0x1067;
    constexpr cl_device_info compute_capability_major_nv = 0x4000;
    constexpr cl_device_info wavefront_width_amd = 0x4043;
    constexpr cl_device_info sub_group_sizes_intel = 0x4108;

    cl_device_id id = device.id;
    device_traits traits{device, device_text(id, CL_DEVICE_EXTENSIONS)};
    const bool is_version_3 = device_text(id, CL_DEVICE_VERSION) >= "OpenCL 3";
    if (is_version_3 || device_text(id, CL_DEVICE_OPENCL_C_VERSION) >= "OpenCL C 2")
        traits.language = is_version_3 ? 3 : 2;
    traits.largest_group = device_query<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    traits.local_memory = device_query<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
    if (is_version_3)
        for (const auto width : optional_query<std::size_t>(id, preferred_group_multiple))
            traits.simd_width = width;
    if (traits.has("cl_amd_device_attribute_query"))
        for (const auto width : optional_query<cl_uint>(id, wavefront_width_amd))
            traits.simd_width = width;
    if (traits.has("cl_intel_required_subgroup_size"))
        traits.pinned_sizes = optional_query<std::size_t>(id, sub_group_sizes_intel);
    if (traits.has("cl_nv_device_attribute_query"))
        traits.compute_capability = device_query<cl_uint>(id, compute_capability_major_nv);
    return traits;
}

} // namespace sparsecl::detail
