// The bodies of check_device.hpp.
#pragma once

#include "check_device.hpp"

#include "../core/version.hpp"
#include "operations.hpp"

namespace sparsecl {

SPARSECL_BODY std::string describe_device(const context& ctx) {
    using namespace detail;
    const device_info& device = ctx.device();
    const device_traits traits = traits_of(device);
    std::string text = join({"sparsecl: ", SPARSECL_VERSION_MAJOR, ".", SPARSECL_VERSION_MINOR, ".",
                             SPARSECL_VERSION_PATCH, "\n"});
    append(text, {"device: ", device.name, device.is_gpu ? ", a GPU" : ", not a GPU", "\n"});
    append(text, {"driver: ", device.platform, " ", device.driver, ", ",
                  device_text(device.id, CL_DEVICE_VERSION), "\n"});
    append(text, {"limits: ", device.compute_units, " compute units, ", device.memory_bytes >> 20U,
                  " MiB, groups of ", traits.largest_group, ", ", traits.local_memory,
                  " bytes of local memory\n"});
    append(text, {"extensions: ", traits.extensions, "\n"});
    append(text, {"kernels: ", tuning_of(ctx).description(), "\n"});
    return text;
}

SPARSECL_BODY std::vector<check_result> check_device(const context& ctx,
                                                     const check_options& options) {
    using namespace detail;
    // More than a GPU's cache holds, and with the products still far less than its memory.
    const std::size_t suitable = std::min<std::size_t>(ctx.device().is_gpu ? 16'000'000 : 1'000'000,
                                                       ctx.device().max_buffer_bytes / 64);
    examiner judge(ctx, options.entries != 0 ? options.entries : suitable, options.progress);
    operation_checks<float>(judge).check_kernels();
    if (ctx.device().has_fp64) {
        operation_checks<double>(judge).check_kernels();
        operation_checks<double>(judge).check_algorithms();
    } else {
        operation_checks<float>(judge).check_algorithms();
    }
    check_system_from_host(judge);
    return judge.results;
}

} // namespace sparsecl
