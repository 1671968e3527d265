// The bodies of files.hpp.
#pragma once

#include "files.hpp"

#include "error.hpp"
#include "text.hpp"

#include <cerrno>
#include <chrono>
#include <cstring>

namespace sparsecl::detail {

/// Whether a path is that of one of the process's open files.
inline bool names_descriptor(const std::filesystem::path& path) {
    std::error_code ignored;
    const std::string folder = std::filesystem::canonical(path.parent_path(), ignored).string();
    return folder == "/dev/fd" || (folder.starts_with("/proc/") && folder.ends_with("/fd"));
}

SPARSECL_BODY std::filesystem::path behind_links(std::filesystem::path path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    for (int links_left = 40;
         links_left != 0 && fs::is_symlink(path, ignored) && !names_descriptor(path); --links_left)
        path = path.parent_path() / fs::read_symlink(path, ignored);
    return path;
}

SPARSECL_BODY replacement_file::replacement_file(const std::filesystem::path& target)
    : target_(target), place_(behind_links(target)) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    // The file behind a redirected stream keeps what it has.
    if (names_descriptor(place_)) {
        out_.open(target, std::ios::binary | std::ios::app);
        if (!out_) refuse(std::strerror(errno));
        return;
    }
    const fs::file_status old = fs::symlink_status(place_, ignored);
    // Renaming would get past a file's write protection.
    if (fs::is_regular_file(old) && !std::ofstream(target, std::ios::app))
        refuse(std::strerror(errno));
    // A pipe or a device is written to, not replaced.
    if (fs::is_regular_file(old) || !fs::exists(old))
        draft_ = place_.parent_path() /
                 join({"sparsecl-", std::chrono::steady_clock::now().time_since_epoch().count(),
                       "-", reinterpret_cast<std::uintptr_t>(this), ".part"});
    out_.open(draft_.empty() ? target : draft_, std::ios::binary);
    if (!out_) refuse(std::strerror(errno));
    if (fs::is_regular_file(old)) fs::permissions(draft_, old.permissions(), ignored);
}

SPARSECL_BODY replacement_file::~replacement_file() {
    out_.close();
    std::error_code ignored;
    if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

SPARSECL_BODY void replacement_file::commit() {
    out_.close();
    if (!out_) refuse(std::strerror(errno));
    std::error_code failure;
    if (!draft_.empty()) std::filesystem::rename(draft_, place_, failure);
    if (failure) refuse(failure.message());
}

SPARSECL_BODY void replacement_file::refuse(std::string_view cause) const {
    fail<io_error>({"cannot write ", target_.string(), ": ", cause});
}

SPARSECL_COLD SPARSECL_BODY void replace_file(const std::filesystem::path& target,
                                              std::string_view text) {
    replacement_file file(target);
    file.stream() << text;
    file.commit();
}

} // namespace sparsecl::detail
