// The bodies of context.hpp.
#pragma once

#include "context.hpp"

#include "probe.hpp"

namespace sparsecl {
namespace detail {

/// With the first of the device's tunings that passes the probe. Those of a CPU and of NVIDIA's
/// cards are tested where they run, and skip it.
SPARSECL_NOINLINE inline std::shared_ptr<context_state>
open_device(const device_info& device, cl_command_queue adopted = nullptr) {
    require_driver();
    const disk_cache disk = disk_cache::from_environment();
    for (const device_tuning& tuning :
         tunings_for(traits_of(device), tuning_wishes::from_environment())) {
        auto state = new_shared<context_state>(device, tuning, disk, adopted);
        if (device.name.starts_with("llvmpipe")) require_whole_loops(*state);
        const bool is_known =
            !tuning.has_gpu_shapes() || tuning.chosen_back_end == back_end::nvidia;
        if (!is_known && !passes_probe(*state, disk)) continue;
        state->programs.clear();
        return state;
    }
    fail<device_error>({device.name,
                        " gives wrong results even in plain OpenCL. Update its driver, "
                        "or choose another device with SPARSECL_DEVICE"});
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

SPARSECL_BODY context::context()
    : context(detail::select_device(devices(), detail::environment("SPARSECL_DEVICE"))) {}

SPARSECL_BODY context::context(const device_info& device) : inside_(detail::open_device(device)) {}

SPARSECL_BODY context::context(cl_command_queue queue) : inside_(detail::adopt_queue(queue)) {}

SPARSECL_BODY const device_info& context::device() const {
    return inside_->device;
}

SPARSECL_BODY cl_command_queue context::queue() const {
    return inside_->queue.get();
}

SPARSECL_BODY void context::finish() const {
    detail::require_driver();
    detail::check(clFinish(queue()), "clFinish");
}

SPARSECL_BODY void context::release_scratch() const {
    inside_->pool.release_idle();
}

SPARSECL_BODY void context::on_compile(std::function<void()> tell) const {
    inside_->programs.on_compile = std::move(tell);
}

SPARSECL_BODY void context::on_read(std::function<void()> tell) const {
    inside_->on_read = std::move(tell);
}

namespace detail {

SPARSECL_BODY context_state& state_of(const context& ctx) {
    return *access::inside(ctx);
}

SPARSECL_BODY const device_tuning& tuning_of(const context& ctx) {
    return state_of(ctx).tuning;
}

SPARSECL_BODY void require_same_context(const context& a, const context& b) {
    if (a != b) fail<invalid_argument>({"the operands belong to different contexts"});
}

} // namespace detail

} // namespace sparsecl
