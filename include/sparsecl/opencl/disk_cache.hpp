// Keeps compiled programs between runs. Whatever goes wrong here only costs a rebuild.
#pragma once

#include "../core/files.hpp"
#include "../core/hash.hpp"
#include "device.hpp"

#include <map>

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

    SPARSECL_NOINLINE static disk_cache from_environment() {
        if (environment("SPARSECL_CACHE") == "off") return disk_cache("");
        for (const char* variable : {"SPARSECL_CACHE", "XDG_CACHE_HOME", "LOCALAPPDATA"})
            if (const std::string_view parent = environment(variable); !parent.empty())
                return disk_cache(parent);
        const std::string_view home = environment("HOME");
        return disk_cache(home.empty() ? "" : join({home, "/.cache"}));
    }

    [[nodiscard]] bool is_on() const { return !folder_.empty(); }

    /// The binary stored under `key`; empty if there is no intact one.
    SPARSECL_COLD [[nodiscard]] std::string load(std::string_view key) const {
        namespace fs = std::filesystem;
        if (!is_on() || !is_private()) return {};
        const fs::path path = path_of(key);
        std::error_code failure;
        const std::uintmax_t size = fs::file_size(path, failure);
        if (failure || size > most_bytes_) return {};
        std::string content(size, '\0');
        std::ifstream(path, std::ios::binary)
            .read(content.data(), static_cast<std::streamsize>(size));
        fs::last_write_time(path, fs::file_time_type::clock::now(), failure); // see make_room()
        // If the header has no end, all is taken for the binary and the comparison fails.
        const std::string_view all = content;
        const std::string_view binary = all.substr(all.find('\n', key.size()) + 1);
        return std::string(all.starts_with(header(key, binary)) ? binary : "");
    }

    /// Returns whether the binary was stored.
    SPARSECL_COLD bool store(std::string_view key, std::string_view binary) const {
        const std::string content = join({header(key, binary), binary});
        if (!is_on() || binary.empty() || content.size() > most_bytes_) return false;
        try {
            std::filesystem::create_directories(folder_);
            if (!is_private()) return false;
            make_room(content.size());
            replace_file(path_of(key), content);
            return true;
        } catch (const std::runtime_error&) { // an io_error or a filesystem_error
            return false;
        }
    }

private:
#ifdef _WIN32 // where a folder inherits the access list of the user's own
    static constexpr bool has_permission_bits = false;
#else
    static constexpr bool has_permission_bits = true;
#endif

    static std::string header(std::string_view key, std::string_view binary) {
        return join({key, checksum(binary), "\n"});
    }
    [[nodiscard]] std::string path_of(std::string_view key) const {
        return join({folder_, "/", checksum(key), ".bin"});
    }

    /// The files are code that will run, so nobody else may write them. Only its owner can close a
    /// folder, or enter one that is closed.
    [[nodiscard]] bool is_private() const {
        namespace fs = std::filesystem;
        std::error_code failure;
        const auto grants = [](const fs::file_status& folder, fs::perms rights) {
            return (folder.permissions() & rights) != fs::perms::none;
        };
        constexpr fs::perms of_others = fs::perms::group_all | fs::perms::others_all;
        const fs::file_status found = fs::symlink_status(folder_, failure);
        if (!fs::is_directory(found)) return false;
        if (!has_permission_bits || !grants(found, of_others)) return true;
        fs::permissions(folder_, fs::perms::owner_all, failure);
        if (failure || grants(fs::symlink_status(folder_, failure), of_others)) return false;
        if (grants(found, fs::perms::group_write | fs::perms::others_write))
            make_room(most_bytes_); // anyone may have made the files
        return true;
    }

    /// Deletes the files that were used longest ago, and so in time the drafts of killed processes.
    void make_room(std::uintmax_t needed) const {
        namespace fs = std::filesystem;
        std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
        std::error_code gone; // other processes delete too
        for (fs::directory_iterator file(folder_, gone), end; file != end; file.increment(gone))
            newest_first.emplace(file->last_write_time(gone), file->path());
        for (const auto& [time, path] : newest_first) {
            const std::uintmax_t size = fs::file_size(path, gone);
            if (!gone && (needed += size) > most_bytes_) fs::remove(path, gone);
        }
    }

    std::string folder_;
    std::uintmax_t most_bytes_;
};

} // namespace sparsecl::detail
