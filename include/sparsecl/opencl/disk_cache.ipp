// The bodies of disk_cache.hpp.
#pragma once

#include "disk_cache.hpp"

#include "../core/files.hpp"
#include "../core/hash.hpp"
#include "device.hpp"

#include <functional>
#include <map>

namespace sparsecl::detail {

SPARSECL_BODY disk_cache disk_cache::from_environment() {
    if (environment("SPARSECL_CACHE") == "off") return disk_cache("");
    for (const char* variable : {"SPARSECL_CACHE", "XDG_CACHE_HOME", "LOCALAPPDATA"})
        if (const std::string_view parent = environment(variable); !parent.empty())
            return disk_cache(parent);
    const std::string_view home = environment("HOME");
    return disk_cache(home.empty() ? "" : join({home, "/.cache"}));
}

SPARSECL_COLD SPARSECL_BODY std::string disk_cache::load(std::string_view key) const {
    namespace fs = std::filesystem;
    if (!is_on() || !is_private()) return {};
    const fs::path path = path_of(key);
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(path, failure);
    if (failure || size > most_bytes_) return {};
    std::string content(size, '\0');
    std::ifstream(path, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size));
    fs::last_write_time(path, fs::file_time_type::clock::now(), failure); // see make_room()
    // If the header has no end, all is taken for the binary and the comparison fails.
    const std::string_view all = content;
    const std::string_view binary = all.substr(all.find('\n', key.size()) + 1);
    return std::string(all.starts_with(header(key, binary)) ? binary : "");
}

SPARSECL_COLD SPARSECL_BODY bool disk_cache::store(std::string_view key,
                                                   std::string_view binary) const {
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

SPARSECL_BODY std::string disk_cache::header(std::string_view key, std::string_view binary) {
    return join({key, checksum(binary), "\n"});
}

SPARSECL_BODY std::string disk_cache::path_of(std::string_view key) const {
    return join({folder_, "/", checksum(key), ".bin"});
}

SPARSECL_BODY bool disk_cache::is_private() const {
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

SPARSECL_BODY void disk_cache::make_room(std::uintmax_t needed) const {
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

} // namespace sparsecl::detail
