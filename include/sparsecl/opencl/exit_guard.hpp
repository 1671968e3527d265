// Ends our dealings with the driver before it tears itself down, as the process exits.
#pragma once

#include "api.hpp"

#include <mutex>
#include <set>

namespace sparsecl::detail {

/// Drivers crash if they still compile, or are asked to release something, once their statics are
/// gone. So at exit each guarded queue is finished, and what is still alive is left to the system.
class exit_guard {
public:
    /// Oclgrind does nothing in the background, and takes no call once its thread-locals are gone.
    exit_guard(cl_command_queue queue, std::string_view platform);
    exit_guard(const exit_guard&) = delete;
    exit_guard& operator=(const exit_guard&) = delete;
    ~exit_guard();

    /// A driver's compiler makes more statics whenever it runs, and the last made go first. But a
    /// thread's own objects go before any static, so a handler that one of them sets comes first.
    static void expect_compiling();

    /// For a library whose own statics would otherwise release things once the driver is gone.
    /// Where exit is already too late, it is called now.
    void release_in_time(void (*release)()) const;

private:
    static std::set<const exit_guard*>& guards();

    static void finish_all();

    static inline std::mutex turn;
    static inline void (*last_release)() = nullptr;
    /// The thread that compiles may be a worker that never ends.
    [[maybe_unused]] static inline const bool watches_main_thread = (expect_compiling(), true);
    cl_command_queue queue_;
    bool finishes_at_exit_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "exit_guard.ipp"
#endif
