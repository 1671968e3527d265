// The bodies of events.hpp.
#pragma once

#include "events.hpp"

#include "context_state.hpp"

namespace sparsecl {

SPARSECL_BODY event record_event(const context& ctx) {
    detail::require_driver();
    cl_event marker = nullptr;
    detail::check(clEnqueueMarkerWithWaitList(ctx.queue(), 0, nullptr, &marker), "a marker");
    event recorded(marker);
    detail::check(clFlush(ctx.queue()), "clFlush");
    return recorded;
}

SPARSECL_BODY void wait_for_event(const context& ctx, cl_event theirs) {
    using namespace detail;
    require_driver();
    if (theirs == nullptr) fail<invalid_argument>({"the event is null"});
    if (query<cl_context>(clGetEventInfo, theirs, cl_uint{CL_EVENT_CONTEXT}) !=
        state_of(ctx).context.get())
        fail<invalid_argument>({"the event belongs to another OpenCL context"});
    // Or the command might never start.
    if (auto* queue =
            query<cl_command_queue>(clGetEventInfo, theirs, cl_uint{CL_EVENT_COMMAND_QUEUE}))
        check(clFlush(queue), "clFlush");
    check(clEnqueueBarrierWithWaitList(ctx.queue(), 1, &theirs, nullptr), "a barrier");
}

SPARSECL_BODY cl_context opencl_context(const context& ctx) {
    return detail::state_of(ctx).context.get();
}

} // namespace sparsecl
