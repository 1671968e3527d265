// An input stream over a file that may be gzipped.
#pragma once

#include <sparsecl/core/error.hpp>

#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <istream>
#include <memory>

namespace tool {

class gzip_stream : private std::streambuf, public std::istream {
public:
    explicit gzip_stream(const std::string& path)
        : std::istream(this), file_(gzopen(path.c_str(), "rb"), gzclose) {
        if (!file_) throw sparsecl::io_error("cannot open " + path + ": " + std::strerror(errno));
    }

private:
    std::streambuf::int_type underflow() override {
        const int count = gzread(file_.get(), chunk_.data(), static_cast<unsigned>(chunk_.size()));
        int status = Z_OK;
        const std::string cause = gzerror(file_.get(), &status); // starts with the path
        if (status != Z_OK) throw sparsecl::io_error("cannot read " + cause);
        setg(chunk_.data(), chunk_.data(), chunk_.data() + count);
        using traits = std::char_traits<char>;
        return count == 0 ? traits::eof() : traits::to_int_type(chunk_[0]);
    }

    std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
    std::array<char, 1U << 16U> chunk_{};
};

} // namespace tool
