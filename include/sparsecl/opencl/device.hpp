// Lists the OpenCL devices and picks one.
#pragma once

#include "api.hpp"

#include <span>
#include <vector>

namespace sparsecl {

struct device_info {
    cl_device_id id = nullptr;
    std::string name;
    std::string platform;
    std::string driver;
    bool is_gpu = false;
    bool has_fp64 = false;
    bool shares_host_memory = false;
    std::size_t compute_units = 0;
    std::size_t memory_bytes = 0;
    std::size_t max_buffer_bytes = 0;
};

namespace detail {

/// An environment variable's value; empty if it is not set.
std::string_view environment(const char* name);

template <class Result>
Result device_query(cl_device_id device, cl_device_info what) {
    return query<Result>(clGetDeviceInfo, device, what);
}

std::string device_text(cl_device_id device, cl_device_info what);

bool has_word(std::string_view words, std::string_view word);

void describe(cl_device_id id, device_info& device);

/// About how many the device runs at once.
std::size_t work_items_of(const device_info& device);

/// Up to two digits are an index. More are part of a name, as in "4090".
bool names_device_by_index(std::string_view wanted);

/// `wanted` is empty, an index into `all`, or part of a device's or its platform's name.
const device_info& select_device(std::span<const device_info> all, std::string_view wanted);

} // namespace detail

/// Every device of every platform, in the order that SPARSECL_DEVICE counts them.
std::vector<device_info> devices();

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "device.ipp"
#endif
