// An input stream over a file that may be compressed, or over the matrix in an archive.
#pragma once

#include <sparsecl/core/error.hpp>
#include <sparsecl/core/text.hpp>

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <istream>
#include <memory>
#include <optional>

namespace tool {

inline constexpr std::string_view readable_forms =
    "in ASCII or UTF-8 text that is plain, compressed by gzip, bzip2, xz or zstd, or in a tar or "
    "zip archive";

/// What an input is for, by which it is found in an archive.
enum class content { matrix, b, x, coordinates, other };

/// The collections keep a matrix in NAME/NAME.mtx, and its companions in files like NAME_b.mtx.
/// None if the name does not tell.
inline std::optional<content> content_by_name(const std::filesystem::path& file) {
    const std::string stem = file.stem().string();
    const std::string folder = file.parent_path().filename().string();
    const std::string ending = stem.substr(stem.rfind('_') + 1);
    if (stem == folder) return content::matrix;
    if (ending == "b" || ending == "rhs") return content::b;
    if (ending == "x") return content::x;
    if (ending == "coord") return content::coordinates;
    if (stem.starts_with(folder + "_")) return content::other;
    return {};
}

/// Reads once from start to end, so a pipe serves too.
class input_stream : private std::streambuf, public std::istream {
public:
    explicit input_stream(const std::string& path, content wanted = content::matrix)
        : std::istream(this), path_(path), wanted_(wanted),
          file_(gzopen(path.c_str(), "rb"), gzclose) {
        if (!file_) throw sparsecl::io_error("cannot open " + path + ": " + std::strerror(errno));
        for (const auto support :
             {archive_read_support_filter_bzip2, archive_read_support_filter_xz,
              archive_read_support_filter_zstd, archive_read_support_format_tar,
              archive_read_support_format_zip_streamable, archive_read_support_format_raw,
              archive_read_support_format_empty})
            support(archive_.get());
        checked(archive_read_open(archive_.get(), this, nullptr, read_file, nullptr));
        member_ = next_member();
        if (!member_ && archive_format(archive_.get()) != ARCHIVE_FORMAT_EMPTY)
            refuse({"the archive has no .mtx file whose name fits ",
                    wanted == content::matrix ? "a matrix" : "this input",
                    "; unpack the one that is meant"});
    }

private:
    struct member {
        std::string name;
        /// Whether its name alone says that it is the one that is wanted.
        bool is_certain;
    };

    [[noreturn]] void refuse(sparsecl::detail::text_pieces cause) const {
        sparsecl::detail::fail<sparsecl::io_error>(
            {"cannot read ", path_, ": ", sparsecl::detail::join(cause)});
    }

    /// Passes a result of libarchive's on, unless it is a failure.
    la_ssize_t checked(la_ssize_t result) const {
        if (!file_failure_.empty()) refuse({file_failure_});
        const char* const cause = archive_error_string(archive_.get());
        if (result < 0) refuse({cause != nullptr ? cause : "it is damaged"});
        return result;
    }

    /// zlib takes gzip off and passes all else on, since libarchive ignores gzip's checksum.
    static la_ssize_t read_file(archive* /*reader*/, void* stream, const void** bytes) {
        input_stream& self = *static_cast<input_stream*>(stream);
        *bytes = self.packed_.data();
        const int count = gzread(self.file_.get(), self.packed_.data(), chunk_bytes);
        int status = Z_OK;
        const std::string_view cause = gzerror(self.file_.get(), &status); // "PATH: cause"
        if (status == Z_OK) return count;
        self.file_failure_ =
            cause.substr(cause.starts_with(self.path_) ? self.path_.size() + 2 : 0);
        return ARCHIVE_FATAL;
    }

    /// The next that may be the wanted one.
    std::optional<member> next_member() {
        for (archive_entry* entry = nullptr;;) {
            const int status = archive_read_next_header(archive_.get(), &entry);
            if (status != ARCHIVE_WARN && checked(status) == ARCHIVE_EOF) return {};
            if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) return member{path_, true};
            const char* const name = archive_entry_pathname(entry);
            if (name == nullptr || archive_entry_filetype(entry) != AE_IFREG) continue;
            const std::filesystem::path file = sparsecl::detail::lower_case(name);
            if (file.extension() != ".mtx" || file.stem().string().starts_with('.')) continue;
            const std::optional<content> named = content_by_name(file);
            if (!named || named == wanted_) return member{name, named.has_value()};
        }
    }

    /// Makes sure that the right member was read, and that the file is whole.
    void finish(const member& read) {
        while (const auto other = next_member())
            if (other->is_certain || !read.is_certain)
                refuse({"the archive has both ", sparsecl::detail::excerpt(read.name), " and ",
                        sparsecl::detail::excerpt(other->name), "; unpack the one that is meant"});
        const void* ignored = nullptr;
        while (checked(read_file(nullptr, this, &ignored)) != 0) continue;
    }

    std::streambuf::int_type underflow() override {
        using traits = std::char_traits<char>;
        if (!member_) return traits::eof();
        const la_ssize_t count =
            checked(archive_read_data(archive_.get(), chunk_.data(), chunk_bytes));
        setg(chunk_.data(), chunk_.data(), chunk_.data() + count);
        if (count != 0) return traits::to_int_type(chunk_[0]);
        finish(*member_);
        member_.reset();
        return traits::eof();
    }

    static constexpr unsigned chunk_bytes = 1U << 16U;

    std::string path_;
    content wanted_;
    std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
    std::string file_failure_;
    std::array<char, chunk_bytes> packed_{};
    std::array<char, chunk_bytes> chunk_{};
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
    /// None once it has been read.
    std::optional<member> member_;
};

} // namespace tool
