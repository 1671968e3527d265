// Times a context's commands and scopes while profiling is on.
#pragma once

#include "../core/files.hpp"
#include "../core/profile_report.hpp"
#include "device.hpp"

#include <map>

namespace sparsecl::detail {

/// Where SPARSECL_PROFILING wants the table and the trace, without their extensions. Empty for off.
inline std::string profile_files() {
    std::string_view wanted = environment("SPARSECL_PROFILING");
    const std::string word = lower_case(wanted);
    if (word == "0" || word == "off" || word == "false") return {};
    if (word == "1" || word == "on" || word == "true") return "sparsecl-profile";
    for (const std::string_view extension : {".json", ".txt"})
        if (wanted.ends_with(extension)) wanted.remove_suffix(extension.size());
    return std::string(wanted);
}

class recorder {
public:
    static constexpr std::size_t no_scope = SIZE_MAX;

    /// A queue cannot start to time its commands later. So if `queue` does not, they take a detour
    /// through one that does.
    SPARSECL_COLD recorder(cl_context context, cl_device_id device, cl_command_queue queue)
        : queue_(queue) {
        if ((properties_of(queue) & CL_QUEUE_PROFILING_ENABLE) == 0)
            detour_ = create_queue(context, device, CL_QUEUE_PROFILING_ENABLE);
    }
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
    SPARSECL_COLD std::size_t open(std::string_view name) {
        const std::size_t parent = innermost();
        const std::size_t entry = entry_for(
            report_.scopes, scope_entries_,
            parent == no_scope ? join({name}) : join({report_.scopes[parent].name, "/", name}));
        parents_.resize(report_.scopes.size(), parent);
        return open_.emplace_back(entry);
    }
    /// Scopes may close in any order.
    SPARSECL_COLD void close(std::size_t entry, double opened) {
        open_.erase(std::find(open_.begin(), open_.end(), entry));
        ++report_.scopes[entry].count;
        report_.scopes[entry].host_seconds += now() - opened;
        keep({true, entry, opened, now() - opened});
    }

    [[nodiscard]] double now() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

    /// Waits.
    SPARSECL_COLD const profile_report& report() {
        for (; !pending_.empty(); pending_.erase(pending_.begin())) settle(pending_.front());
        return report_;
    }

    SPARSECL_COLD void write_files(const std::string& stem) {
        replace_file(stem + ".txt", report().table());
        replace_file(stem + ".json", report().chrome_trace());
    }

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
                                 const std::string& name) {
        const auto [place, is_new] = known.try_emplace(name, entries.size());
        if (is_new) entries.push_back({name});
        return place->second;
    }

    [[nodiscard]] std::size_t innermost() const { return open_.empty() ? no_scope : open_.back(); }

    static void order_after(cl_event event, cl_command_queue from, cl_command_queue waiting) {
        check(clFlush(from), "clFlush");
        check(clEnqueueBarrierWithWaitList(waiting, 1, &event, nullptr), "a barrier");
    }

    SPARSECL_COLD cl_command_queue prepare() {
        if (pending_.size() == most_pending) report();
        if (!detour_) return queue_;
        cl_event marker = nullptr;
        check(clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &marker), "a marker");
        order_after(handle(marker).get(), queue_, detour_.get());
        return detour_.get();
    }

    SPARSECL_COLD void note(std::string_view name, double queued, handle<cl_event> event) {
        if (detour_) order_after(event.get(), detour_.get(), queue_);
        pending_.push_back({std::move(event),
                            entry_for(report_.kernels, kernel_entries_, join({name})), innermost(),
                            queued});
    }

    void settle(const command& done) {
        cl_event event = done.event.get();
        check(clWaitForEvents(1, &event), "clWaitForEvents");
        const auto stamp = [&](cl_profiling_info which) {
            return query<cl_long>(clGetEventProfilingInfo, event, which);
        };
        // The device has a clock of its own, which the first command ties to the host's.
        if (!std::exchange(has_origin_, true))
            origin_ = stamp(CL_PROFILING_COMMAND_QUEUED) - static_cast<cl_long>(done.queued * 1e9);
        const cl_long start = stamp(CL_PROFILING_COMMAND_START);
        const double seconds = 1e-9 * static_cast<double>(stamp(CL_PROFILING_COMMAND_END) - start);
        ++report_.kernels[done.entry].count;
        report_.kernels[done.entry].device_seconds += seconds;
        for (std::size_t scope = done.scope; scope != no_scope; scope = parents_[scope])
            report_.scopes[scope].device_seconds += seconds;
        keep({false, done.entry, 1e-9 * static_cast<double>(start - origin_), seconds});
    }

    void keep(const profile_event& event) {
        std::vector<profile_event>& events = access::inside(report_);
        if (events.size() < most_events) events.push_back(event);
    }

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
