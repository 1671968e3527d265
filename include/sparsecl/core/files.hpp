// Writes a file so that readers see either the old content or all of the new.
#pragma once

#include <filesystem>
#include <fstream>
#include <ostream>
#include <string_view>

namespace sparsecl::detail {

/// Where a chain of links ends, whether or not a file is there. It also ends at an open file, as
/// that from /dev/stdout does.
std::filesystem::path behind_links(std::filesystem::path path);

/// Takes the output for `target` in a file beside it, which commit() moves into place.
class replacement_file {
public:
    explicit replacement_file(const std::filesystem::path& target);
    replacement_file(const replacement_file&) = delete;
    replacement_file& operator=(const replacement_file&) = delete;
    ~replacement_file();

    std::ostream& stream() { return out_; }

    void commit();

private:
    [[noreturn]] void refuse(std::string_view cause) const;

    std::filesystem::path target_;
    /// A link stays, and the file behind it is replaced.
    std::filesystem::path place_;
    std::filesystem::path draft_;
    std::ofstream out_;
};

void replace_file(const std::filesystem::path& target, std::string_view text);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "files.ipp"
#endif
