// The bodies of recorder.hpp.
#pragma once

#include "recorder.hpp"

#include "../core/files.hpp"
#include "device.hpp"

#include <algorithm>

namespace sparsecl::detail {

SPARSECL_BODY std::string profile_files() {
    std::string_view wanted = environment("SPARSECL_PROFILING");
    const std::string word = lower_case(wanted);
    if (word == "0" || word == "off" || word == "false") return {};
    if (word == "1" || word == "on" || word == "true") return "sparsecl-profile";
    for (const std::string_view extension : {".json", ".txt"})
        if (wanted.ends_with(extension)) wanted.remove_suffix(extension.size());
    return std::string(wanted);
}

SPARSECL_COLD SPARSECL_BODY recorder::recorder(cl_context context, cl_device_id device,
                                               cl_command_queue queue)
    : queue_(queue) {
    if ((properties_of(queue) & CL_QUEUE_PROFILING_ENABLE) == 0)
        detour_ = create_queue(context, device, CL_QUEUE_PROFILING_ENABLE);
}

SPARSECL_COLD SPARSECL_BODY std::size_t recorder::open(std::string_view name) {
    const std::size_t parent = innermost();
    const std::size_t entry = entry_for(
        report_.scopes, scope_entries_,
        parent == no_scope ? join({name}) : join({report_.scopes[parent].name, "/", name}));
    parents_.resize(report_.scopes.size(), parent);
    return open_.emplace_back(entry);
}

SPARSECL_COLD SPARSECL_BODY void recorder::close(std::size_t entry, double opened) {
    open_.erase(std::find(open_.begin(), open_.end(), entry));
    ++report_.scopes[entry].count;
    report_.scopes[entry].host_seconds += now() - opened;
    keep({true, entry, opened, now() - opened});
}

SPARSECL_BODY double recorder::now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

SPARSECL_COLD SPARSECL_BODY const profile_report& recorder::report() {
    for (; !pending_.empty(); pending_.erase(pending_.begin())) settle(pending_.front());
    return report_;
}

SPARSECL_COLD SPARSECL_BODY void recorder::write_files(const std::string& stem) {
    replace_file(stem + ".txt", report().table());
    replace_file(stem + ".json", report().chrome_trace());
}

SPARSECL_BODY std::size_t recorder::entry_for(std::vector<profile_entry>& entries,
                                              entries_by_name& known, const std::string& name) {
    const auto [place, is_new] = known.try_emplace(name, entries.size());
    if (is_new) entries.push_back({name});
    return place->second;
}

SPARSECL_BODY void recorder::order_after(cl_event event, cl_command_queue from,
                                         cl_command_queue waiting) {
    check(clFlush(from), "clFlush");
    check(clEnqueueBarrierWithWaitList(waiting, 1, &event, nullptr), "a barrier");
}

SPARSECL_COLD SPARSECL_BODY cl_command_queue recorder::prepare() {
    if (pending_.size() == most_pending) report();
    if (!detour_) return queue_;
    cl_event marker = nullptr;
    check(clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &marker), "a marker");
    order_after(handle(marker).get(), queue_, detour_.get());
    return detour_.get();
}

SPARSECL_COLD SPARSECL_BODY void recorder::note(std::string_view name, double queued,
                                                handle<cl_event> event) {
    if (detour_) order_after(event.get(), detour_.get(), queue_);
    pending_.push_back({std::move(event), entry_for(report_.kernels, kernel_entries_, join({name})),
                        innermost(), queued});
}

SPARSECL_BODY void recorder::settle(const command& done) {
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

SPARSECL_BODY void recorder::keep(const profile_event& event) {
    std::vector<profile_event>& events = access::inside(report_);
    if (events.size() < most_events) events.push_back(event);
}

} // namespace sparsecl::detail
