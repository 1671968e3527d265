// A self-test of a device: each kind of operation on a model problem, judged on the host and timed.
#pragma once

#include "../opencl/context.hpp"

#include <functional>

namespace sparsecl {

struct check_result {
    /// With its matrix and its value type.
    std::string operation;
    /// Empty if the result was right. Else how wrong it was, or the message of an exception.
    std::string fault{};
    /// Of one warm call.
    double seconds = 0;
    /// What that call reads and writes, with its matrices counted as CSR.
    double bytes = 0;

    [[nodiscard]] bool is_right() const { return fault.empty(); }
};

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
