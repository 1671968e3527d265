// An output stream that compresses as a file's name asks, and leaves no partial file on Ctrl-C.
#pragma once

#include <sparsecl/core/files.hpp>

#include <archive.h>
#include <archive_entry.h>

#include <csignal>
#include <memory>

namespace tool {

/// Holds back the signals that end a program, so that destructors can run first.
class deferred_signals {
public:
    deferred_signals() {
        for (auto& [signal, earlier] : handlers_) {
            earlier = std::signal(signal, [](int number) { caught = number; });
            if (earlier == SIG_IGN) std::signal(signal, SIG_IGN);
        }
    }
    deferred_signals(const deferred_signals&) = delete;
    deferred_signals& operator=(const deferred_signals&) = delete;
    ~deferred_signals() {
        for (const auto& [signal, earlier] : handlers_) std::signal(signal, earlier);
        if (caught == 0) return;
        std::signal(caught, SIG_DFL);
        std::raise(caught);
    }

    static inline volatile std::sig_atomic_t caught = 0;

private:
#ifdef _WIN32
    static constexpr int console_closed = SIGBREAK;
#else
    static constexpr int console_closed = SIGHUP;
#endif
    std::array<std::pair<int, void (*)(int)>, 3> handlers_{
        {{SIGINT, nullptr}, {SIGTERM, nullptr}, {console_closed, nullptr}}};
};

/// Takes its bytes through write() alone. Throws io_error.
class output_stream : private std::streambuf, public std::ostream {
public:
    explicit output_stream(const std::filesystem::path& path)
        : std::ostream(this), path_(path.string()), file_(path) {
        exceptions(badbit);
        const std::string ending = sparsecl::detail::lower_case(path.extension().string());
        archive* const writer = archive_.get();
        check(archive_write_add_filter(writer, ending == ".gz"    ? ARCHIVE_FILTER_GZIP
                                               : ending == ".bz2" ? ARCHIVE_FILTER_BZIP2
                                               : ending == ".xz"  ? ARCHIVE_FILTER_XZ
                                               : ending == ".zst" ? ARCHIVE_FILTER_ZSTD
                                                                  : ARCHIVE_FILTER_NONE));
        check(archive_write_set_format_raw(writer));
        check(archive_write_set_bytes_per_block(writer, 0)); // no padding
        check(archive_write_open(writer, &file_.stream(), nullptr, write_file, nullptr));
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        check(archive_write_header(writer, entry.get()));
    }

    /// Only now does the file replace an earlier one.
    void commit() {
        check(archive_write_close(archive_.get()));
        file_.commit();
    }

private:
    void check(la_ssize_t result) const {
        if (result >= 0 && deferred_signals::caught == 0) return;
        const char* const cause = archive_error_string(archive_.get());
        sparsecl::detail::fail<sparsecl::io_error>(
            {"cannot write ", path_, ": ", cause != nullptr ? cause : "interrupted"});
    }

    static la_ssize_t write_file(archive* writer, void* file, const void* bytes, std::size_t size) {
        const auto count = static_cast<std::streamsize>(size);
        if (static_cast<std::ostream*>(file)->write(static_cast<const char*>(bytes), count))
            return count;
        archive_set_error(writer, errno, "%s", std::strerror(errno));
        return ARCHIVE_FATAL;
    }

    std::streamsize xsputn(const char* bytes, std::streamsize count) override {
        check(archive_write_data(archive_.get(), bytes, static_cast<std::size_t>(count)));
        return count;
    }

    std::string path_;
    sparsecl::detail::replacement_file file_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_write_new(), archive_write_free};
};

} // namespace tool
