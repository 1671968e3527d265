#include "support/catch.hpp"
#include "support/eigen.hpp"

#include <sparsecl/host/model_problems.hpp>

#include <numeric>

namespace {

using matrix = scl::host_csr<double>;

bool is_symmetric(const matrix& a) {
    const Eigen::SparseMatrix<double> copy = test::eigen(a);
    return (copy - Eigen::SparseMatrix<double>(copy.transpose())).norm() == 0;
}

double mean_row(const matrix& a) {
    return static_cast<double>(a.nnz()) / static_cast<double>(a.rows);
}

std::vector<int> row_lengths(const matrix& a) {
    std::vector<int> lengths(a.rows + 1);
    std::adjacent_difference(a.row_offsets.begin(), a.row_offsets.end(), lengths.begin());
    return lengths;
}

} // namespace

TEST_CASE("the Laplacians are the textbook's", "[host]") {
    CHECK(scl::model_problem<int>("poisson2d:2") ==
          test::sparse<int>({{4, -1, -1, 0}, {-1, 4, 0, -1}, {-1, 0, 4, -1}, {0, -1, -1, 4}}));

    // The lowest eigenvector is a product of sines.
    const matrix a = scl::model_problem<double>("poisson3d:5");
    const auto wave = [](int i) { return std::sin((i % 5 + 1) * std::numbers::pi / 6); };
    Eigen::VectorXd x(125);
    for (int i = 0; i < 125; ++i) x[i] = wave(i) * wave(i / 5) * wave(i / 25);
    CHECK((test::eigen(a) * x - (6 - 6 * std::cos(std::numbers::pi / 6)) * x).norm() < 1e-13);
}

TEST_CASE("each family has the rows that it promises", "[host]") {
    CHECK(scl::model_problem<double>("box27:6").nnz() == std::size_t{16} * 16 * 16);
    CHECK(scl::model_problem<double>("fem3dof:4").nnz() == 9000);
    CHECK(std::abs(static_cast<double>(scl::model_problem<double>("ragged27:20").nnz() - 8000) /
                       (58 * 58 * 58 - 8000) -
                   0.6) < 0.01);
    CHECK(std::abs(mean_row(scl::model_problem<double>("mesh3d:40000")) - 15) < 1);
    CHECK(std::abs(mean_row(scl::model_problem<double>("road:40000")) - 4) < 0.1);

    const auto circuit = row_lengths(scl::model_problem<double>("circuit:20000"));
    CHECK(std::count_if(circuit.begin(), circuit.end(),
                        [](int n) { return n > 1800 && n < 2200; }) == 10);
    CHECK(std::count_if(circuit.begin(), circuit.end(), [](int n) { return n > 7; }) == 10);

    const matrix graph = scl::model_problem<double>("rmat:12");
    const auto degrees = row_lengths(graph);
    CHECK((graph.rows == 4096 && mean_row(graph) > 12 && mean_row(graph) <= 17));
    CHECK(*std::max_element(degrees.begin(), degrees.end()) > 500);
}

TEST_CASE("random models are sorted, seeded and diagonally dominant", "[host]") {
    const std::string name = GENERATE(as<std::string>{}, "box27:1", "box27:4", "fem3dof:3",
                                      "ragged27:5", "mesh3d:1", "mesh3d:500", "road:2", "road:500",
                                      "circuit:1", "circuit:13", "circuit:500", "rmat:1", "rmat:7");
    INFO(name);
    const matrix a = scl::model_problem<double>(name);
    CHECK(scl::detail::validate_csr<int>(a.rows, a.cols, a.row_offsets, a.columns, a.nnz()));
    CHECK(a == scl::model_problem<double>(name));
    const Eigen::VectorXd sums = test::eigen(a) * test::eigen(std::vector(a.cols, 1.0));
    CHECK((sums.array() - 1).abs().maxCoeff() < 1e-11);
    if (a.rows < 13) return;
    CHECK(a != scl::model_problem<double>(name, {.seed = 2}));
    CHECK(is_symmetric(a) == !(name.starts_with("circuit") || name.starts_with("rmat")));
    CHECK(!is_symmetric(scl::model_problem<double>(name, {.symmetric_values = false})));
}

TEST_CASE("bad model names and sizes are refused at once", "[host]") {
    for (const char* name : {"poisson3d", "poisson3d:", "poisson3d:0", "poisson3d:-1", "box27:2x",
                             "road:99999999999999999999"})
        CHECK_REFUSED(scl::invalid_argument, "positive size", scl::model_problem<double>(name));
    CHECK_REFUSED(scl::invalid_argument, "choose from", scl::model_problem<double>("heat:4"));
    for (const char* name : {"poisson3d:700", "poisson2d:9999999999999", "fem3dof:400",
                             "mesh3d:2000000000", "rmat:40"})
        CHECK_REFUSED(scl::overflow_error, "64-bit", scl::model_problem<double>(name));
    CHECK_REFUSED(scl::overflow_error, "2^64", scl::model_problem<double, std::int64_t>("rmat:64"));
}
