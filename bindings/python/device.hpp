// A context that Python's threads take turns at, without the GIL, and that Ctrl-C interrupts.
#pragma once

#include <nanobind/nanobind.h>

#include <sparsecl/formats/linear_operator.hpp>

#include <atomic>
#include <chrono>
#include <mutex>

namespace sparsecl::python {

namespace nb = nanobind;

/// Set in a child of a process that had opened a device. The driver's threads are not in it, so any
/// call would hang.
inline std::atomic<bool> is_forked = false;

class device {
public:
    /// `wanted` is as for SPARSECL_DEVICE, or empty for the default.
    explicit device(std::string_view wanted) : ctx(opened(wanted)) {
        ctx.on_compile([this] { check_signals(); });
        ctx.on_read([this] { check_signals(); });
    }
    device(const device&) = delete;
    device& operator=(const device&) = delete;

    /// `work` must not touch Python's objects.
    template <class Work>
    auto run(Work work) {
        refuse_if_forked();
        const nb::gil_scoped_release without_gil;
        const std::lock_guard lock(turn_);
        return work();
    }

    const context ctx;

private:
    using clock = std::chrono::steady_clock;

    static void refuse_if_forked() {
        if (is_forked)
            throw device_error("OpenCL does not survive a fork; start this process by "
                               "multiprocessing's spawn or forkserver method");
    }

    static context opened(std::string_view wanted) {
        refuse_if_forked();
        return wanted.empty() ? context() : context(detail::select_device(devices(), wanted));
    }

    /// Only now and then, since the GIL may take milliseconds to get.
    void check_signals() {
        if (clock::now() < next_check_) return;
        const nb::gil_scoped_acquire with_gil;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        next_check_ = clock::now() + std::chrono::milliseconds(50);
    }

    /// Recursive, since a signal's handler or the garbage collector may come in the midst of a
    /// call.
    std::recursive_mutex turn_;
    clock::time_point next_check_;
};

/// A matrix, a preconditioner, a solver or factors. Its end takes a turn too.
struct held_operator {
    template <class Make>
    held_operator(std::shared_ptr<device> on, Make make)
        : owner(std::move(on)), inside(owner->run(make)) {}
    held_operator(const held_operator&) = delete;
    held_operator& operator=(const held_operator&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): run() throws only in a forked process
    ~held_operator() {
        if (is_forked)
            static_cast<void>(std::make_unique<detail::operator_ptr>(inside).release());
        else
            owner->run([this] { inside.reset(); });
    }

    std::shared_ptr<device> owner;
    detail::operator_ptr inside;
};

} // namespace sparsecl::python
