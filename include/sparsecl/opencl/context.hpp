// A device, its queue, and everything that is cached for it.
#pragma once

#include "program_cache.hpp"
#include "recorder.hpp"
#include "scratch_pool.hpp"

#include <memory>

namespace sparsecl {
namespace detail {

class written_semiring;

struct context_state {
    /// With a null `adopted`, makes an OpenCL context and a queue of its own.
    SPARSECL_NOINLINE context_state(const device_info& chosen, const device_profile& shapes,
                                    disk_cache disk, cl_command_queue adopted = nullptr)
        : device(chosen), profile(shapes), context(context_for(device.id, adopted)),
          queue(queue_for(context.get(), device.id, adopted)),
          programs(context.get(), device, profile, std::move(disk)),
          pool(context.get(), queue.get(), device), profile_files_(profile_files()) {
        if (const std::string_view folder = environment("SPARSECL_DUMP"); !folder.empty())
            programs.dump_to(folder);
        if (device.name.starts_with("llvmpipe")) require_whole_loops();
        if (profile_files_.empty()) return;
        start_recording();
        recording->write_files(profile_files_); // while a failure can still be told
    }
    context_state(const context_state&) = delete;
    context_state& operator=(const context_state&) = delete;
    SPARSECL_NOINLINE ~context_state() {
        try {
            if (recording && !profile_files_.empty()) recording->write_files(profile_files_);
        } catch (const std::exception&) { // a destructor has nobody to tell
        }
    }

    void start_recording() {
        recording = std::make_shared<recorder>(context.get(), device.id, queue.get());
    }

    /// Every command goes through here. `enqueue(queue, event)` returns OpenCL's status.
    template <class Enqueue>
    void submit(std::string_view name, Enqueue enqueue) {
        require_driver();
        cl_int status = CL_SUCCESS;
        // Some drivers only find that memory is short when a command first uses a buffer.
        do status = recording ? recording->record(name, enqueue) : enqueue(queue.get(), nullptr);
        while (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && pool.give_up_idle());
        check(status, name);
    }

    void require_support(type_tag type) const {
        if (type.needs_fp64() && !device.has_fp64)
            fail<device_error>({device.name, " has no double precision (cl_khr_fp64). Use float, "
                                             "or choose another device with SPARSECL_DEVICE"});
    }

    /// Mesa's software device may end long loops early, without a word. Waits.
    SPARSECL_COLD void require_whole_loops() {
        const cl_uint wanted = 70'000;
        const std::size_t one = 1;
        std::array<cl_uint, 2> found{};
        const memory_block block = pool.allocate(sizeof(found));
        cl_mem out = block.memory.get();
        cl_kernel kernel = programs.kernel(
            {.files = {kernels::probe}, .value = tag_of<int>, .group_size = one}, "count_rounds");
        for (const cl_int status : {clSetKernelArg(kernel, 0, sizeof(wanted), &wanted),
                                    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out),
                                    clEnqueueNDRangeKernel(queue.get(), kernel, 1, nullptr, &one,
                                                           &one, 0, nullptr, nullptr),
                                    clEnqueueReadBuffer(queue.get(), out, CL_TRUE, 0, sizeof(found),
                                                        found.data(), 0, nullptr, nullptr)})
            check(status, "count_rounds");
        if (found[0] != wanted)
            fail<device_error>({device.name, " ends loops after ", found[0],
                                " rounds, so its results would be wrong. To run on the CPU, "
                                "install PoCL and choose it with SPARSECL_DEVICE"});
    }

    device_info device;
    device_profile profile;
    handle<cl_context> context;
    handle<cl_command_queue> queue;
    program_cache programs;
    scratch_pool pool;
    /// See mail_of().
    memory_block mail;
    std::shared_ptr<const written_semiring> latest_semiring;
    /// Null unless profiling is on.
    std::shared_ptr<recorder> recording;

    [[nodiscard]] const exit_guard& guard() const { return guard_; }

private:
    static handle<cl_context> context_for(cl_device_id device, cl_command_queue adopted) {
        if (adopted == nullptr)
            return create("clCreateContext", clCreateContext, nullptr, 1U, &device, nullptr,
                          nullptr);
        auto* theirs = query<cl_context>(clGetCommandQueueInfo, adopted, cl_uint{CL_QUEUE_CONTEXT});
        check(clRetainContext(theirs), "clRetainContext");
        return handle(theirs);
    }

    static handle<cl_command_queue> queue_for(cl_context context, cl_device_id device,
                                              cl_command_queue adopted) {
        if (adopted == nullptr)
            return create_queue(context, device,
                                profile_files().empty() ? 0 : CL_QUEUE_PROFILING_ENABLE);
        check(clRetainCommandQueue(adopted), "clRetainCommandQueue");
        return handle(adopted);
    }

    std::string profile_files_;
    /// Last, so that the queue is finished before anything is released.
    exit_guard guard_{queue.get(), device.platform};
};

SPARSECL_NOINLINE inline std::shared_ptr<context_state>
open_device(const device_info& device, cl_command_queue adopted = nullptr) {
    require_driver();
    return std::make_shared<context_state>(
        device, choose_profile(device, lower_case(environment("SPARSECL_PROFILE"))),
        disk_cache::from_environment(), adopted);
}

inline std::shared_ptr<context_state> adopt_queue(cl_command_queue queue) {
    if (queue == nullptr) fail<invalid_argument>({"the command queue is null"});
    if ((properties_of(queue) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
        fail<invalid_argument>({"the command queue runs out of order; pass an in-order queue"});
    device_info device;
    describe(query<cl_device_id>(clGetCommandQueueInfo, queue, cl_uint{CL_QUEUE_DEVICE}), device);
    return open_device(device, queue);
}

} // namespace detail

/// A cheap shared handle: copies are the same context. One thread at a time may use a context and
/// the objects that were made with it.
class context {
public:
    /// The device that SPARSECL_DEVICE names, else the best GPU, else any device.
    context() : context(detail::select_device(devices(), detail::environment("SPARSECL_DEVICE"))) {}
    /// One of devices().
    explicit context(const device_info& device) : inside_(detail::open_device(device)) {}
    /// Works on the caller's in-order queue, and keeps a reference to it.
    explicit context(cl_command_queue queue) : inside_(detail::adopt_queue(queue)) {}

    // No moves, so that a context is never empty.
    SPARSECL_NOINLINE context(const context&) = default;
    context& operator=(const context&) = default;
    SPARSECL_NOINLINE ~context() = default;

    [[nodiscard]] const device_info& device() const { return inside_->device; }
    [[nodiscard]] cl_command_queue queue() const { return inside_->queue.get(); }

    /// Waits for all queued work.
    void finish() const {
        detail::require_driver();
        detail::check(clFinish(queue()), "clFinish");
    }
    /// Returns the scratch memory that is kept between calls to the device.
    void release_scratch() const { inside_->pool.release_idle(); }

    bool operator==(const context&) const = default;

private:
    friend detail::access;
    explicit context(std::shared_ptr<detail::context_state> state) : inside_(std::move(state)) {}

    std::shared_ptr<detail::context_state> inside_;
};

namespace detail {

inline context_state& state_of(const context& ctx) {
    return *access::inside(ctx);
}

inline const device_profile& profile_of(const context& ctx) {
    return state_of(ctx).profile;
}

inline void require_same_context(const context& a, const context& b) {
    if (a != b) fail<invalid_argument>({"the operands belong to different contexts"});
}

} // namespace detail
} // namespace sparsecl
