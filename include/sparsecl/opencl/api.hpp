// The OpenCL 1.2 C API, with failures as exceptions and objects in owning handles.
#pragma once

#include "../core/error.hpp"
#include "../core/shared.hpp"
#include "../core/text.hpp"

#include <atomic>
#include <utility>

#ifndef CL_TARGET_OPENCL_VERSION
#ifdef CL_HPP_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#else
// The headers' own default, so that opencl.hpp can follow in any configuration.
#define CL_TARGET_OPENCL_VERSION 300
#endif
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

namespace sparsecl::detail {

[[noreturn]] void fail_call(cl_int status, std::string_view call);

inline void check(cl_int status, std::string_view call) {
    if (status != CL_SUCCESS) fail_call(status, call);
}

inline void release(cl_context object) {
    clReleaseContext(object);
}
inline void release(cl_command_queue object) {
    clReleaseCommandQueue(object);
}
inline void release(cl_mem object) {
    clReleaseMemObject(object);
}
inline void release(cl_program object) {
    clReleaseProgram(object);
}
inline void release(cl_event object) {
    clReleaseEvent(object);
}
inline void release(cl_kernel object) {
    clReleaseKernel(object);
}

/// See exit_guard.
inline std::atomic<bool> is_exiting = false;

inline void require_driver() {
    if (is_exiting)
        fail<device_error>(
            {"the process is exiting, and the OpenCL driver may be gone. Finish "
             "work on the device before main() returns, not in a static's destructor"});
}

/// Owns one reference to an OpenCL object.
template <class Raw>
class handle {
public:
    handle() = default;
    explicit handle(Raw raw) : raw_(raw) {}
    handle(handle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
    handle& operator=(handle&& other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~handle() {
        if (raw_ != nullptr && !is_exiting) release(raw_);
    }

    [[nodiscard]] Raw get() const { return raw_; }
    explicit operator bool() const { return raw_ != nullptr; }

private:
    Raw raw_ = nullptr;
};

/// Calls one of the clCreate functions, which all report their status through a last argument.
template <class Create, class... Arguments>
auto create(std::string_view call, Create function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    handle object(function(arguments..., &status));
    check(status, call);
    return object;
}

// Deprecated since OpenCL 2.0, but the only way that every driver has.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif
inline handle<cl_command_queue> create_queue(cl_context context, cl_device_id device,
                                             cl_command_queue_properties properties) {
    return create("clCreateCommandQueue", clCreateCommandQueue, context, device, properties);
}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

/// Asks one of the clGet...Info functions for a value of fixed size.
template <class Result, class Query, class... Subject>
Result query(Query function, Subject... subject) {
    Result result{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some results are handles, which are pointers
    check(function(subject..., sizeof(Result), &result, nullptr), "a query");
    return result;
}

cl_command_queue_properties properties_of(cl_command_queue queue);

template <class Query, class... Subject>
SPARSECL_NOINLINE std::string query_text(Query function, Subject... subject) {
    std::size_t size = 0;
    check(function(subject..., 0, nullptr, &size), "a query");
    std::string text(size, '\0');
    if (size != 0) check(function(subject..., size, text.data(), nullptr), "a query");
    text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
    return text;
}

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "api.ipp"
#endif
