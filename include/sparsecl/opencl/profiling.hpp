// Shows where a context's time goes, and what it has compiled.
#pragma once

#include "context.hpp"

namespace sparsecl {

/// Forgets any earlier profile.
inline void start_profiling(const context& ctx) {
    detail::state_of(ctx).start_recording();
}

/// What was recorded so far. Empty if profiling is off. Waits.
[[nodiscard]] inline profile_report profile(const context& ctx) {
    const auto& recording = detail::state_of(ctx).recording;
    return recording ? recording->report() : profile_report{};
}

/// Returns the profile. Waits.
inline profile_report stop_profiling(const context& ctx) {
    profile_report report = profile(ctx);
    detail::state_of(ctx).recording.reset();
    return report;
}

/// While it lives, what the context enqueues is also counted under `name`. Scopes nest.
class profile_scope {
public:
    SPARSECL_NOINLINE profile_scope(const context& ctx, std::string_view name)
        : recording_(detail::state_of(ctx).recording) {
        if (!recording_) return;
        entry_ = recording_->open(name);
        opened_ = recording_->now();
    }
    profile_scope(const profile_scope&) = delete;
    profile_scope& operator=(const profile_scope&) = delete;
    SPARSECL_NOINLINE ~profile_scope() {
        if (recording_) recording_->close(entry_, opened_);
    }

private:
    std::shared_ptr<detail::recorder> recording_;
    std::size_t entry_ = 0;
    double opened_ = 0;
};

/// Writes the source of each program that the context has used, and of each later one, to a file in
/// `folder`.
inline void dump_sources(const context& ctx, const std::filesystem::path& folder) {
    detail::state_of(ctx).programs.dump_to(folder);
}

} // namespace sparsecl
