// The bodies of context.hpp.
#pragma once

#include "context.hpp"

#include "context_state.hpp"

namespace sparsecl {
namespace detail {

SPARSECL_NOINLINE inline std::shared_ptr<context_state>
open_device(const device_info& device, cl_command_queue adopted = nullptr) {
    require_driver();
    return new_shared<context_state>(
        device, choose_tuning(device, lower_case(environment("SPARSECL_PROFILE"))),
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
