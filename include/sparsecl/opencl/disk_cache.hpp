// Keeps compiled programs between runs. Whatever goes wrong here only costs a rebuild.
#pragma once

#include "../core/text.hpp"

namespace sparsecl::detail {

/// A file holds the whole key, the binary's checksum and the binary. So neither a clash of names
/// nor a damaged file ever reaches the driver.
class disk_cache {
public:
    /// The cache has a folder of its own in `parent`, since it closes that to others and deletes
    /// from it. An empty `parent` turns it off.
    explicit disk_cache(std::string_view parent, std::uintmax_t most_bytes = 256U << 20U)
        : folder_(parent.empty() ? "" : join({parent, "/sparsecl-kernels"})),
          most_bytes_(most_bytes) {}

    static disk_cache from_environment();

    [[nodiscard]] bool is_on() const { return !folder_.empty(); }

    /// The binary stored under `key`; empty if there is no intact one.
    [[nodiscard]] std::string load(std::string_view key) const;

    /// Returns whether the binary was stored.
    bool store(std::string_view key, std::string_view binary) const;

private:
#ifdef _WIN32 // where a folder inherits the access list of the user's own
    static constexpr bool has_permission_bits = false;
#else
    static constexpr bool has_permission_bits = true;
#endif

    static std::string header(std::string_view key, std::string_view binary);
    [[nodiscard]] std::string path_of(std::string_view key) const;

    /// The files are code that will run, so nobody else may write them. Only its owner can close a
    /// folder, or enter one that is closed.
    [[nodiscard]] bool is_private() const;

    /// Deletes the files that were used longest ago, and so in time the drafts of killed processes.
    void make_room(std::uintmax_t needed) const;

    std::string folder_;
    std::uintmax_t most_bytes_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "disk_cache.ipp"
#endif
