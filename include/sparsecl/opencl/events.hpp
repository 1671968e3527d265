// Orders a user's commands on another queue against a context's.
#pragma once

#include "context.hpp"

namespace sparsecl {

/// Owns a reference to an OpenCL event.
using event = detail::handle<cl_event>;

/// Completes once all that the context has enqueued so far has. Does not wait.
[[nodiscard]] event record_event(const context& ctx);

/// What the context enqueues from now on starts after `theirs`. Does not wait.
void wait_for_event(const context& ctx, cl_event theirs);

/// For making queues and buffers of your own.
[[nodiscard]] cl_context opencl_context(const context& ctx);

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "events.ipp"
#endif
