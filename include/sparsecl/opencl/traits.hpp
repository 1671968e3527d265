// What a driver says of its device, as far as the kernels' shapes depend on it.
#pragma once

#include "device.hpp"

namespace sparsecl::detail {

/// Plain data, so that a device which is not at hand can be described too.
struct device_traits {
    device_info info;
    std::string extensions;
    /// The major version of OpenCL C that has the standard's sub-groups, if the device has one.
    unsigned language = 1;
    std::size_t largest_group = 1;
    std::size_t local_memory = 0;
    /// The work-items that run as one, or 0 if the driver does not say.
    std::size_t simd_width = 0;
    /// The sizes to which a sub-group can be pinned.
    std::vector<std::size_t> pinned_sizes{};
    /// The major part of NVIDIA's compute capability.
    unsigned compute_capability = 0;

    [[nodiscard]] bool has(std::string_view extension) const;
};

device_traits traits_of(const device_info& device);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "traits.ipp"
#endif
