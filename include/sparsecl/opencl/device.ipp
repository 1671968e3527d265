// The bodies of device.hpp.
#pragma once

#include "device.hpp"

#include <array>
#include <cstdlib>
#include <mutex>
#include <tuple>

namespace sparsecl {
namespace detail {

SPARSECL_BODY std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

SPARSECL_BODY std::string device_text(cl_device_id device, cl_device_info what) {
    return query_text(clGetDeviceInfo, device, what);
}

SPARSECL_BODY bool has_word(std::string_view words, std::string_view word) {
    return join({" ", words, " "}).find(join({" ", word, " "})) != std::string::npos;
}

SPARSECL_BODY std::size_t work_items_of(const device_info& device) {
    // On Intel's GPUs a compute unit is one vector engine, with 8 threads of 16 lanes. Elsewhere it
    // is a whole multiprocessor.
    const bool is_engine = device.is_gpu && device.name.find("Intel") != std::string::npos;
    return device.compute_units * (is_engine ? 128 : 2048);
}

SPARSECL_BODY void describe(cl_device_id id, device_info& device) {
    device.id = id;
    device.name = device_text(id, CL_DEVICE_NAME);
    device.platform =
        query_text(clGetPlatformInfo, device_query<cl_platform_id>(id, CL_DEVICE_PLATFORM),
                   cl_platform_info{CL_PLATFORM_NAME});
    device.driver = device_text(id, CL_DRIVER_VERSION);
    device.is_gpu = (device_query<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
    device.has_fp64 = has_word(device_text(id, CL_DEVICE_EXTENSIONS), "cl_khr_fp64");
    device.shares_host_memory = device_query<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    device.compute_units = device_query<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    device.memory_bytes = device_query<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    device.max_buffer_bytes = device_query<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
}

/// GPUs before other devices, cards before integrated GPUs, then double precision, then the most
/// work-items.
inline const device_info& best_device(std::span<const device_info> all) {
    const auto rank = [](const device_info& d) {
        return std::tuple(d.is_gpu ? (d.shares_host_memory ? 1 : 2) : 0, d.has_fp64,
                          work_items_of(d));
    };
    const device_info* best = all.data();
    for (const device_info& device : all)
        if (rank(device) > rank(*best)) best = &device;
    return *best;
}

SPARSECL_BODY bool names_device_by_index(std::string_view wanted) {
    return !wanted.empty() && wanted.size() <= 2 &&
           wanted.find_first_not_of("0123456789") == std::string_view::npos;
}

SPARSECL_BODY const device_info& select_device(std::span<const device_info> all,
                                               std::string_view wanted) {
    if (all.empty())
        fail<device_error>({"no OpenCL platform with a device was found. Install your GPU's OpenCL "
                            "driver, or PoCL to run on the CPU (Debian and Ubuntu: "
                            "pocl-opencl-icd), and check that /etc/OpenCL/vendors lists it"});
    if (wanted.empty()) return best_device(all);

    if (names_device_by_index(wanted)) {
        const std::size_t index = std::strtoul(std::string(wanted).c_str(), nullptr, 10);
        if (index < all.size()) return all[index];
    } else {
        const std::string part = lower_case(wanted);
        for (const auto field : {&device_info::name, &device_info::platform})
            for (const device_info& device : all)
                if (lower_case(device.*field).find(part) != std::string::npos) return device;
    }
    std::string choices;
    for (std::size_t i = 0; i < all.size(); ++i)
        append(choices, {i == 0 ? "" : ", ", i, " (", all[i].name, ")"});
    fail<device_error>({"no OpenCL device matches ", excerpt(wanted),
                        ". Set SPARSECL_DEVICE to an index or part of a name from: ", choices});
}

} // namespace detail

SPARSECL_BODY std::vector<device_info> devices() {
    detail::require_driver();
    // While one thread starts PoCL, it tells the others that it has no device.
    static std::mutex turn;
    const std::lock_guard lock(turn);
    constexpr cl_uint most = 256;
    std::array<cl_platform_id, most> platforms{};
    std::array<cl_device_id, most> ids{};
    cl_uint platform_count = 0;
    cl_uint total = 0;
    // The loader reports "no platform" as an error, and so does a platform without devices.
    if (clGetPlatformIDs(most, platforms.data(), &platform_count) != CL_SUCCESS) return {};
    for (cl_uint p = 0; p < platform_count && p < most && total < most; ++p) {
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, most - total, &ids[total], &count) ==
            CL_SUCCESS)
            total += count;
    }
    std::vector<device_info> all(total < most ? total : most);
    for (std::size_t i = 0; i < all.size(); ++i) detail::describe(ids[i], all[i]);
    return all;
}

} // namespace sparsecl
