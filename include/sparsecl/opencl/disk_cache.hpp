// Keeps compiled programs between runs. Whatever goes wrong here only costs a rebuild.
#pragma once

#include "../core/files.hpp"
#include "../core/hash.hpp"
#include "device.hpp"

namespace sparsecl::detail {

/// A file holds the whole key, the binary's checksum and the binary. So neither a clash of names
/// nor a damaged file ever reaches the driver.
class disk_cache {
public:
    /// An empty folder turns the cache off.
    explicit disk_cache(std::string folder) : folder_(std::move(folder)) {}

    SPARSECL_NOINLINE static disk_cache from_environment() {
        if (const std::string_view chosen = environment("SPARSECL_CACHE"); !chosen.empty())
            return disk_cache(std::string(chosen == "off" ? "" : chosen));
        for (const char* variable : {"XDG_CACHE_HOME", "LOCALAPPDATA"})
            if (const std::string_view base = environment(variable); !base.empty())
                return disk_cache(join({base, "/sparsecl"}));
        const std::string_view home = environment("HOME");
        return disk_cache(home.empty() ? "" : join({home, "/.cache/sparsecl"}));
    }

    [[nodiscard]] bool is_on() const { return !folder_.empty(); }

    /// The binary stored under `key`; empty if there is no intact one.
    SPARSECL_COLD [[nodiscard]] std::string load(std::string_view key) const {
        if (!is_on()) return {};
        const std::filesystem::path path = path_of(key);
        std::error_code failure;
        const std::uintmax_t size = std::filesystem::file_size(path, failure);
        if (failure || size > largest_file) return {};
        std::string content(size, '\0');
        std::ifstream(path, std::ios::binary)
            .read(content.data(), static_cast<std::streamsize>(size));
        // If the header has no end, all is taken for the binary and the comparison fails.
        const std::string_view all = content;
        const std::string_view binary = all.substr(all.find('\n', key.size()) + 1);
        return std::string(all.starts_with(header(key, binary)) ? binary : "");
    }

    /// Returns whether the binary was stored.
    SPARSECL_COLD bool store(std::string_view key, std::string_view binary) const {
        namespace fs = std::filesystem;
        if (!is_on() || binary.empty()) return false;
        std::error_code ignored;
        const fs::path path = path_of(key);
        if (fs::create_directories(path.parent_path(), ignored))
            fs::permissions(path.parent_path(), fs::perms::owner_all, ignored);
        try {
            replacement_file file(path);
            file.stream() << header(key, binary) << binary;
            file.commit();
            return true;
        } catch (const io_error&) {
            return false;
        }
    }

private:
    static constexpr std::uintmax_t largest_file = 256U << 20U;

    static std::string header(std::string_view key, std::string_view binary) {
        return join({key, checksum(binary), "\n"});
    }
    [[nodiscard]] std::string path_of(std::string_view key) const {
        return join({folder_, "/", checksum(key), ".bin"});
    }

    std::string folder_;
};

} // namespace sparsecl::detail
