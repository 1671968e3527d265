// A self-test of a device: each kind of operation on a model problem, judged on the host and timed.
#pragma once

#include "../opencl/context.hpp"
#include "check_result.hpp"

#include <functional>

namespace sparsecl {

struct check_options {
    /// About how many entries the largest matrices have. 0 suits the device.
    std::size_t entries = 0;
    /// Is given each result as soon as it is known.
    std::function<void(const check_result&)> progress{};
};

/// The device, its driver and the way in which the library uses them, in lines for a bug report.
std::string describe_device(const context& ctx);

/// Takes about a minute, most of which goes into building kernels. A wrong result or a failure of
/// the device is reported, not thrown. Waits.
std::vector<check_result> check_device(const context& ctx, const check_options& options = {});

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "check_device.ipp"
#endif
