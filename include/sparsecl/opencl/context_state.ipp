// The bodies of context_state.hpp.
#pragma once

#include "context_state.hpp"

namespace sparsecl::detail {

SPARSECL_BODY context_state::context_state(const device_info& chosen, const device_tuning& shapes,
                                           disk_cache disk, cl_command_queue adopted)
    : device(chosen), tuning(shapes), context(context_for(device.id, adopted)),
      queue(queue_for(context.get(), device.id, adopted)),
      programs(context.get(), device, tuning, std::move(disk)),
      pool(context.get(), queue.get(), device), profile_files_(profile_files()) {
    if (const std::string_view folder = environment("SPARSECL_DUMP"); !folder.empty())
        programs.dump_to(folder);
    if (profile_files_.empty()) return;
    start_recording();
    recording->write_files(profile_files_); // while a failure can still be told
}

SPARSECL_BODY context_state::~context_state() {
    try {
        if (recording && !profile_files_.empty()) recording->write_files(profile_files_);
    } catch (const std::exception&) { // a destructor has nobody to tell
    }
}

SPARSECL_BODY void context_state::start_recording() {
    recording = new_shared<recorder>(context.get(), device.id, queue.get());
}

SPARSECL_BODY void context_state::require(cl_int status, std::string_view call) const try {
    check(status, call);
} catch (const error&) {
    hold_back_or_throw();
}

SPARSECL_BODY void context_state::hold_back_or_throw() const {
    if (held_failure == nullptr) throw;
    if (!*held_failure) *held_failure = std::current_exception();
}

SPARSECL_BODY void context_state::require_support(type_tag type) const {
    if (type.needs_fp64() && !device.has_fp64)
        fail<device_error>({device.name, " has no double precision (cl_khr_fp64). Use float, "
                                         "give linear_solver the system in host memory, or choose "
                                         "another device with SPARSECL_DEVICE"});
}

SPARSECL_BODY handle<cl_context> context_state::context_for(cl_device_id device,
                                                            cl_command_queue adopted) {
    if (adopted == nullptr)
        return create("clCreateContext", clCreateContext, nullptr, 1U, &device, nullptr, nullptr);
    auto* theirs = query<cl_context>(clGetCommandQueueInfo, adopted, cl_uint{CL_QUEUE_CONTEXT});
    check(clRetainContext(theirs), "clRetainContext");
    return handle(theirs);
}

SPARSECL_BODY handle<cl_command_queue>
context_state::queue_for(cl_context context, cl_device_id device, cl_command_queue adopted) {
    if (adopted == nullptr)
        return create_queue(context, device,
                            profile_files().empty() ? 0 : CL_QUEUE_PROFILING_ENABLE);
    check(clRetainCommandQueue(adopted), "clRetainCommandQueue");
    return handle(adopted);
}

} // namespace sparsecl::detail
