// Times a context's commands and scopes while profiling is on.
#pragma once

#include "../core/profile_report.hpp"
#include "api.hpp"

#include <chrono>
#include <map>

namespace sparsecl::detail {

/// Where SPARSECL_PROFILING wants the table and the trace, without their extensions. Empty for off.
std::string profile_files();

class recorder {
public:
    static constexpr std::size_t no_scope = SIZE_MAX;

    /// A queue cannot start to time its commands later. So if `queue` does not, they take a detour
    /// through one that does.
    recorder(cl_context context, cl_device_id device, cl_command_queue queue);
    SPARSECL_NOINLINE ~recorder() = default;

    /// `enqueue(queue, event)` enqueues a command and returns its status.
    template <class Enqueue>
    cl_int record(std::string_view name, Enqueue& enqueue) {
        cl_command_queue timed = prepare();
        const double queued = now();
        cl_event event = nullptr;
        const cl_int status = enqueue(timed, &event);
        if (status == CL_SUCCESS) note(name, queued, handle(event));
        return status;
    }

    /// Returns the scope's entry.
    std::size_t open(std::string_view name);
    /// Scopes may close in any order.
    void close(std::size_t entry, double opened);

    [[nodiscard]] double now() const;

    /// Waits.
    const profile_report& report();

    void write_files(const std::string& stem);

private:
    static constexpr std::size_t most_pending = 256;
    static constexpr std::size_t most_events = 1'000'000;

    struct command {
        handle<cl_event> event;
        std::size_t entry;
        std::size_t scope;
        double queued;
    };

    using entries_by_name = std::map<std::string, std::size_t>;

    static std::size_t entry_for(std::vector<profile_entry>& entries, entries_by_name& known,
                                 const std::string& name);

    [[nodiscard]] std::size_t innermost() const { return open_.empty() ? no_scope : open_.back(); }

    static void order_after(cl_event event, cl_command_queue from, cl_command_queue waiting);

    cl_command_queue prepare();

    void note(std::string_view name, double queued, handle<cl_event> event);

    void settle(const command& done);

    void keep(const profile_event& event);

    cl_command_queue queue_;
    handle<cl_command_queue> detour_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    cl_long origin_ = 0;
    bool has_origin_ = false;
    profile_report report_;
    std::vector<std::size_t> parents_;
    entries_by_name kernel_entries_;
    entries_by_name scope_entries_;
    std::vector<std::size_t> open_;
    std::vector<command> pending_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "recorder.ipp"
#endif
