// Shows where a context's time goes, and what it has compiled.
#pragma once

#include "../core/profile_report.hpp"
#include "context.hpp"

#include <filesystem>

namespace sparsecl {
namespace detail {
class recorder;
} // namespace detail

/// Forgets any earlier profile.
void start_profiling(const context& ctx);

/// What was recorded so far. Empty if profiling is off. Waits.
[[nodiscard]] profile_report profile(const context& ctx);

/// Returns the profile. Waits.
profile_report stop_profiling(const context& ctx);

/// While it lives, what the context enqueues is also counted under `name`. Scopes nest.
class profile_scope {
public:
    profile_scope(const context& ctx, std::string_view name);
    profile_scope(const profile_scope&) = delete;
    profile_scope& operator=(const profile_scope&) = delete;
    ~profile_scope();

private:
    std::shared_ptr<detail::recorder> recording_;
    std::size_t entry_ = 0;
    double opened_ = 0;
};

/// Writes the source of each program that the context has used, and of each later one, to a file in
/// `folder`.
void dump_sources(const context& ctx, const std::filesystem::path& folder);

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "profiling.ipp"
#endif
