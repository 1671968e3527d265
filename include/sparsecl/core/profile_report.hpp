// Where the time went, as numbers, as a table and as a Chrome trace.
#pragma once

#include "types.hpp"

#include <string>
#include <vector>

namespace sparsecl {

struct profile_entry {
    /// A scope's name follows those of the scopes around it, each with a slash.
    std::string name;
    std::size_t count = 0;
    /// For a scope, of all that was enqueued within it.
    double device_seconds = 0;
    /// How long a scope was open. 0 for a kernel.
    double host_seconds = 0;
};

namespace detail {

/// One run of a kernel or one visit to a scope, in seconds since profiling started.
struct profile_event {
    bool is_scope;
    std::size_t entry;
    double start;
    double duration;
};

} // namespace detail

class profile_report {
public:
    /// Kernels, copies and fills, in the order of their first use.
    std::vector<profile_entry> kernels;
    std::vector<profile_entry> scopes;

    /// The scopes, and then the kernels from the costliest down.
    [[nodiscard]] std::string table() const;

    /// JSON for Perfetto or chrome://tracing, with the first million events. Names must be UTF-8.
    [[nodiscard]] std::string chrome_trace() const;

private:
    friend detail::access;
    std::vector<detail::profile_event> inside_;
};

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "profile_report.ipp"
#endif
