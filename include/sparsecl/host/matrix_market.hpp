// Reads and writes Matrix Market files, from a path or a stream.
#pragma once

#include "../core/files.hpp"
#include "matrix_market/reader.hpp"
#include "matrix_market/writer.hpp"

#include <cerrno>

namespace sparsecl {
namespace detail::matrix_market {

/// A file with its reader.
class file_reader {
public:
    SPARSECL_NOINLINE explicit file_reader(const std::filesystem::path& path)
        : file_(path, std::ios::binary), reader_(opened(file_, path), path.string()) {}

    reader* operator->() { return &reader_; }

private:
    static std::istream& opened(std::istream& file, const std::filesystem::path& path) {
        if (!file) fail<io_error>({"cannot open ", path.string(), ": ", std::strerror(errno)});
        return file;
    }

    std::ifstream file_;
    reader reader_;
};

} // namespace detail::matrix_market

/// Any Matrix Market file as CSR: symmetries expanded, columns sorted, duplicates merged. The zeros
/// of a coordinate file stay stored; those of an array file do not.
template <numeric_value Value, index_value Index = std::int32_t>
host_csr<Value, Index> read_matrix_market(std::istream& in, duplicates rule = duplicates::sum) {
    return detail::matrix_market::reader(in, "").read_csr<Value, Index>(rule);
}
template <numeric_value Value, index_value Index = std::int32_t>
host_csr<Value, Index> read_matrix_market(const std::filesystem::path& path,
                                          duplicates rule = duplicates::sum) {
    return detail::matrix_market::file_reader(path)->read_csr<Value, Index>(rule);
}

/// The same, with any right side that follows the entries.
template <numeric_value Value, index_value Index = std::int32_t>
host_system<Value, Index> read_matrix_market_system(std::istream& in) {
    return detail::matrix_market::reader(in, "").read_system<Value, Index>();
}
template <numeric_value Value, index_value Index = std::int32_t>
host_system<Value, Index> read_matrix_market_system(const std::filesystem::path& path) {
    return detail::matrix_market::file_reader(path)->read_system<Value, Index>();
}

/// Any Matrix Market file as a dense, column-major matrix.
template <numeric_value Value>
host_dense<Value> read_matrix_market_dense(std::istream& in) {
    return detail::matrix_market::reader(in, "").read_dense<Value>();
}
template <numeric_value Value>
host_dense<Value> read_matrix_market_dense(const std::filesystem::path& path) {
    return detail::matrix_market::file_reader(path)->read_dense<Value>();
}

/// A Matrix Market file of one column or one row, or bare numbers, one a line.
template <numeric_value Value>
std::vector<Value> read_matrix_market_vector(std::istream& in) {
    return detail::matrix_market::reader(in, "").read_vector<Value>();
}
template <numeric_value Value>
std::vector<Value> read_matrix_market_vector(const std::filesystem::path& path) {
    return detail::matrix_market::file_reader(path)->read_vector<Value>();
}

/// Writes a host_csr as coordinates, and a host_dense or a std::vector as an array.
template <detail::matrix_market::writable Object>
void write_matrix_market(std::ostream& out, const Object& object) {
    try {
        detail::matrix_market::write(out, object);
        if (out) return;
    } catch (const std::ios::failure&) { // thrown if the stream's exception mask asks for it
    }
    detail::fail<io_error>({"cannot write to the stream"});
}
/// An earlier file is replaced only once the new one is complete.
template <detail::matrix_market::writable Object>
void write_matrix_market(const std::filesystem::path& path, const Object& object) {
    detail::replacement_file file(path);
    detail::matrix_market::write(file.stream(), object);
    file.commit();
}

} // namespace sparsecl
