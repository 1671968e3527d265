// Public test data, temporary folders and environment variables.
#pragma once

#include "catch.hpp"

#include <sparsecl/host/matrix_market.hpp>

#include <tool/input_stream.hpp>

#include <cstdlib>
#include <optional>
#include <set>
#include <sstream>

namespace test {

namespace fs = std::filesystem;

/// Holds matrices/ and matrix-market/. Tests that read it are tagged [data].
inline fs::path data_folder() {
    const char* chosen = std::getenv("SPARSECL_TEST_DATA");
    return chosen != nullptr ? chosen : SPARSECL_SOURCE "/../shared";
}

inline std::set<fs::path> files_in(const fs::path& folder, std::string_view extension) {
    std::set<fs::path> files;
    for (const auto& entry : fs::directory_iterator(folder))
        if (entry.path().extension() == extension) files.insert(entry.path());
    return files;
}

inline fs::path real_matrix_path(const std::string& name) {
    return data_folder() / "matrices" / (name + ".mtx.gz");
}

template <class Value, class Index = std::int32_t>
sparsecl::host_csr<Value, Index> read_gzipped(const fs::path& path) {
    tool::input_stream stream(path.string());
    return sparsecl::read_matrix_market<Value, Index>(stream);
}

/// Calls `visit` with each public matrix, in double, or else in complex double with 64-bit indices.
template <class Visit>
void for_each_public_matrix(Visit visit) {
    const auto files = files_in(data_folder() / "matrices", ".gz");
    REQUIRE(!files.empty());
    for (const auto& path : files) {
        INFO(path);
        tool::input_stream stream(path.string());
        sparsecl::detail::matrix_market::reader reader(stream, "");
        if (reader.is_complex())
            visit(reader.read_csr<std::complex<double>, std::int64_t>());
        else
            visit(reader.read_csr<double, std::int32_t>());
    }
}

inline std::string read_text(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

inline void write_text(const fs::path& path, std::string_view text) {
    std::ofstream(path, std::ios::binary) << text;
}

class temporary_folder {
public:
    temporary_folder() {
        std::string name = (fs::temp_directory_path() / "sparsecl-test-XXXXXX").string();
        if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
        path_ = name;
    }
    temporary_folder(const temporary_folder&) = delete;
    temporary_folder& operator=(const temporary_folder&) = delete;
    ~temporary_folder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] const fs::path& path() const { return path_; }
    fs::path operator/(const fs::path& name) const { return path_ / name; }

private:
    fs::path path_;
};

class scoped_variable {
public:
    scoped_variable(const char* name, const std::string& value) : name_(name) {
        if (const char* old = std::getenv(name)) old_ = old;
        setenv(name, value.c_str(), 1);
    }
    scoped_variable(const scoped_variable&) = delete;
    scoped_variable& operator=(const scoped_variable&) = delete;
    ~scoped_variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

private:
    const char* name_;
    std::optional<std::string> old_;
};

} // namespace test
