// The bodies of profiling.hpp.
#pragma once

#include "profiling.hpp"

#include "context_state.hpp"

namespace sparsecl {

SPARSECL_BODY void start_profiling(const context& ctx) {
    detail::state_of(ctx).start_recording();
}

SPARSECL_BODY profile_report profile(const context& ctx) {
    const auto& recording = detail::state_of(ctx).recording;
    return recording ? recording->report() : profile_report{};
}

SPARSECL_BODY profile_report stop_profiling(const context& ctx) {
    profile_report report = profile(ctx);
    detail::state_of(ctx).recording.reset();
    return report;
}

SPARSECL_BODY profile_scope::profile_scope(const context& ctx, std::string_view name)
    : recording_(detail::state_of(ctx).recording) {
    if (!recording_) return;
    entry_ = recording_->open(name);
    opened_ = recording_->now();
}

SPARSECL_BODY profile_scope::~profile_scope() {
    if (recording_) recording_->close(entry_, opened_);
}

SPARSECL_BODY void dump_sources(const context& ctx, const std::filesystem::path& folder) {
    detail::state_of(ctx).programs.dump_to(folder);
}

} // namespace sparsecl
