// Reading a Matrix Market file of 5x10^5 to 5x10^7 entries with every digit, beside Eigen's reader.
#include "harness.hpp"

#include <unsupported/Eigen/SparseExtra>

#include <random>

namespace bench {
namespace {

class temporary_file {
public:
    temporary_file()
        : path_(std::filesystem::temp_directory_path() /
                ("sparsecl-" + std::to_string(std::random_device()()) + ".mtx")) {}
    temporary_file(const temporary_file&) = delete;
    temporary_file& operator=(const temporary_file&) = delete;
    ~temporary_file() {
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
    }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

bool read_with_sparsecl(const std::filesystem::path& path, const scl::host_csr<double>* expected) {
    const auto a = scl::read_matrix_market<double>(path);
    return expected == nullptr || a == *expected;
}

bool read_with_eigen(const std::filesystem::path& path, const scl::host_csr<double>* expected) {
    Eigen::SparseMatrix<double, Eigen::RowMajor> a;
    Eigen::loadMarket(a, path.string());
    return expected == nullptr || std::equal(a.valuePtr(), a.valuePtr() + a.nonZeros(),
                                             expected->values.begin(), expected->values.end());
}

template <class Read>
void add(const std::string& name, const std::string& by, Read read) {
    add_benchmark("read/" + name + "/" + by, "reader", [name, read]() -> timed_call {
        const auto a = scl::model_problem<double>(name);
        const auto file = std::make_shared<temporary_file>();
        scl::write_matrix_market(file->path(), a);
        require(read(file->path(), &a), "the matrix came back changed");
        return {[file, read] { read(file->path(), nullptr); },
                [] {},
                {{"entries", static_cast<double>(a.nnz())}}};
    });
}

} // namespace

void add_reader() {
    note_version("Eigen", {EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION});
    for (const char* name : {"box27:27", "box27:58", "box27:124"}) {
        add(name, "sparsecl-csr", read_with_sparsecl);
        add(name, "eigen-csr", read_with_eigen);
    }
}

} // namespace bench
