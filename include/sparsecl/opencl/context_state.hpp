// The inside of a context: its queue, and everything that is cached for its device.
#pragma once

#include "exit_guard.hpp"
#include "program_cache.hpp"
#include "recorder.hpp"
#include "scratch_pool.hpp"

#include <exception>

namespace sparsecl::detail {

class written_semiring;

struct context_state {
    /// With a null `adopted`, makes an OpenCL context and a queue of its own.
    context_state(const device_info& chosen, const device_tuning& shapes, disk_cache disk,
                  cl_command_queue adopted = nullptr);
    context_state(const context_state&) = delete;
    context_state& operator=(const context_state&) = delete;
    ~context_state();

    void start_recording();

    /// Every command goes through here. `enqueue(queue, event)` returns OpenCL's status.
    template <class Enqueue>
    void submit(std::string_view name, Enqueue enqueue) {
        require_driver();
        if (held_failure != nullptr && *held_failure) return;
        cl_int status = CL_SUCCESS;
        // Some drivers only find that memory is short when a command first uses a buffer.
        do status = recording ? recording->record(name, enqueue) : enqueue(queue.get(), nullptr);
        while (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && pool.give_up_idle());
        if (status != CL_SUCCESS) require(status, name);
    }

    /// Throws for a status that is an error, or holds that back.
    void require(cl_int status, std::string_view call) const;
    /// The same for the exception that is being handled.
    void hold_back_or_throw() const;

    void require_support(type_tag type) const;

    device_info device;
    device_tuning tuning;
    handle<cl_context> context;
    handle<cl_command_queue> queue;
    program_cache programs;
    scratch_pool pool;
    /// See last_group_words().
    memory_block last_group_words;
    std::shared_ptr<const written_semiring> latest_semiring;
    /// See context::on_read().
    std::function<void()> on_read;
    /// Null unless profiling is on.
    std::shared_ptr<recorder> recording;
    /// If set, it takes the first command's failure, and later ones are dropped. A process that
    /// others wait for can so go on until they can all be told.
    std::exception_ptr* held_failure = nullptr;

    [[nodiscard]] const exit_guard& guard() const { return guard_; }

private:
    static handle<cl_context> context_for(cl_device_id device, cl_command_queue adopted);

    static handle<cl_command_queue> queue_for(cl_context context, cl_device_id device,
                                              cl_command_queue adopted);

    std::string profile_files_;
    /// Last, so that the queue is finished before anything is released.
    exit_guard guard_{queue.get(), device.platform};
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "context_state.ipp"
#endif
