// The bodies of api.hpp.
#pragma once

#include "api.hpp"

namespace sparsecl::detail {

constexpr std::string_view status_name(cl_int status) {
    constexpr cl_int first_clblast_status = -1007;
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE: return "the device has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "out of device memory";
    case CL_OUT_OF_RESOURCES: return "out of device resources";
    case CL_OUT_OF_HOST_MEMORY: return "out of host memory";
    case CL_INVALID_COMMAND_QUEUE: return "invalid command queue";
    case CL_INVALID_KERNEL_NAME: return "no such kernel";
    case CL_INVALID_ARG_SIZE: return "an argument of the wrong size";
    case CL_INVALID_KERNEL_ARGS: return "an argument is missing";
    case CL_INVALID_WORK_GROUP_SIZE: return "invalid work-group size";
    default: return status <= first_clblast_status ? "see clblast.h" : "see CL/cl.h";
    }
}

SPARSECL_BODY void fail_call(cl_int status, std::string_view call) {
    const std::string what =
        join({call, " failed with OpenCL error ", status, " (", status_name(status), ")"});
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
        throw out_of_memory(what);
    throw device_error(what);
}

SPARSECL_BODY cl_command_queue_properties properties_of(cl_command_queue queue) {
    return query<cl_command_queue_properties>(clGetCommandQueueInfo, queue,
                                              cl_uint{CL_QUEUE_PROPERTIES});
}

} // namespace sparsecl::detail
