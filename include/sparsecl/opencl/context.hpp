// A device and its queue.
#pragma once

#include "../core/types.hpp"
#include "tuning.hpp"

#include <functional>
#include <memory>

namespace sparsecl {
namespace detail {

struct context_state;

} // namespace detail

/// A cheap shared handle: copies are the same context. One thread at a time may use a context and
/// the objects that were made with it.
class context {
public:
    /// The device that SPARSECL_DEVICE names, else the best GPU, else any device.
    context();
    /// One of devices().
    explicit context(const device_info& device);
    /// Works on the caller's in-order queue, and keeps a reference to it.
    explicit context(cl_command_queue queue);

    // No moves, so that a context is never empty.
    SPARSECL_NOINLINE context(const context&) = default;
    context& operator=(const context&) = default;
    SPARSECL_NOINLINE ~context() = default;

    [[nodiscard]] const device_info& device() const;
    [[nodiscard]] cl_command_queue queue() const;

    /// Waits for all queued work.
    void finish() const;
    /// Returns the scratch memory that is kept between calls to the device.
    void release_scratch() const;

    /// Calls `tell` before each program that has to be compiled, which may take a second. What it
    /// throws ends the library's call. It must not use the context, and an empty one stops this.
    void on_compile(std::function<void()> tell) const;
    /// The same before each result that is read from the device, which a solver does every few
    /// iterations. So it can interrupt any long call, and slows none.
    void on_read(std::function<void()> tell) const;

    bool operator==(const context&) const = default;

private:
    friend detail::access;
    explicit context(std::shared_ptr<detail::context_state> state) : inside_(std::move(state)) {}

    std::shared_ptr<detail::context_state> inside_;
};

namespace detail {

context_state& state_of(const context& ctx);

const device_tuning& tuning_of(const context& ctx);

void require_same_context(const context& a, const context& b);

} // namespace detail
} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "context.ipp"
#endif
