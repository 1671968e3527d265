// A context that Python's threads take turns at, without the GIL, and that Ctrl-C interrupts.
#pragma once

#include <nanobind/nanobind.h>

#include <sparsecl/formats/linear_operator.hpp>

#include <chrono>
#include <mutex>
#include <thread>

namespace sparsecl::python {

namespace nb = nanobind;
using namespace std::chrono_literals;

/// Which threads may still use a device. The GIL guards it.
class process_state {
public:
    /// In a child of a process that has opened a device. The driver's threads are not in it, so any
    /// call would hang.
    static void note_fork() { is_forked = true; }

    /// Ends the calls of daemon threads, which Python would else kill in their midst.
    static void note_exit() {
        last_thread = std::this_thread::get_id();
        while (calls != 0 && !is_forked) {
            const nb::gil_scoped_release without_gil;
            std::this_thread::sleep_for(1ms);
        }
    }

    static bool admits_this_thread() {
        return !is_forked &&
               last_thread.value_or(std::this_thread::get_id()) == std::this_thread::get_id();
    }

    static void require_admission() {
        if (is_forked)
            throw device_error("OpenCL does not survive a fork; start this process by "
                               "multiprocessing's spawn or forkserver method");
        if (admits_this_thread()) return;
        PyErr_SetNone(PyExc_SystemExit);
        throw nb::python_error();
    }

    /// Lasts as long as a call that has released the GIL.
    struct call {
        call() { ++calls; }
        call(const call&) = delete;
        call& operator=(const call&) = delete;
        ~call() { --calls; }
    };

private:
    static inline bool is_forked = false;
    static inline std::optional<std::thread::id> last_thread;
    static inline int calls = 0;
};

class device {
public:
    /// `wanted` is as for SPARSECL_DEVICE, or empty for the default.
    explicit device(std::string_view wanted) : ctx(opened(wanted)) {
        // Only now and then, since the GIL may take milliseconds to get.
        const auto check = [next = clock::now()]() mutable {
            if (clock::now() < next) return;
            check_signals();
            next = clock::now() + signal_interval;
        };
        ctx.on_compile(check);
        ctx.on_read(check);
    }

    /// `work` must not touch Python's objects.
    template <class Work>
    auto run(Work work) {
        process_state::require_admission();
        const process_state::call counted;
        const nb::gil_scoped_release without_gil;
        std::unique_lock lock(turn_, std::defer_lock);
        while (!lock.try_lock_for(signal_interval)) check_signals();
        return work();
    }

    /// Leaves the object to the system if this thread may not use the device.
    void destroy(std::unique_ptr<detail::operator_ptr> object) {
        if (!process_state::admits_this_thread()) return static_cast<void>(object.release());
        const process_state::call counted;
        const nb::gil_scoped_release without_gil;
        const std::lock_guard lock(turn_);
        object.reset();
    }

    const context ctx;

private:
    using clock = std::chrono::steady_clock;
    static constexpr auto signal_interval = 50ms;

    static context opened(std::string_view wanted) {
        process_state::require_admission();
        return wanted.empty() ? context() : context(detail::select_device(devices(), wanted));
    }

    static void check_signals() {
        const nb::gil_scoped_acquire with_gil;
        process_state::require_admission();
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }

    /// Recursive, since a signal's handler or the garbage collector may come amid a call.
    std::recursive_timed_mutex turn_;
};

/// A matrix, a preconditioner, a solver or factors.
struct held_operator {
    template <class Make>
    held_operator(std::shared_ptr<device> on, Make make)
        : owner(std::move(on)), inside(owner->run(make)) {}
    held_operator(const held_operator&) = delete;
    held_operator& operator=(const held_operator&) = delete;
    ~held_operator() { owner->destroy(std::make_unique<detail::operator_ptr>(std::move(inside))); }

    std::shared_ptr<device> owner;
    detail::operator_ptr inside;
};

} // namespace sparsecl::python
