#include "support/workplace.hpp"

using test::check_contains;
using test::eigen;
using test::number_after;
using test::outcome;
using test::sparse;
using test::workplace;

TEST_CASE("the tool lists eigenvalues in ascending order, and writes them with their vectors",
          "[tool]") {
    const workplace here;
    const outcome lowest =
        here.run("sparsecl eigen poisson2d:9 --count 3 -o x.mtx --vectors v.mtx");
    CHECK((lowest.status == 0 && lowest.err.empty()));
    const double first = 4 - 4 * std::cos(std::acos(-1) / 10);
    CHECK(std::abs(number_after(lowest.out, "eigenvalue 1: ") - first) < 1e-12);
    const Eigen::VectorXd values = eigen(here.result());
    const Eigen::MatrixXd x = eigen(scl::read_matrix_market_dense<double>(here / "v.mtx"));
    CHECK((eigen(scl::model_problem<double>("poisson2d:9")) * x - x * values.asDiagonal()).norm() <
          1e-7);
    CHECK((values.size() == 3 && std::abs(values[1] - values[2]) < 1e-12));

    scl::write_matrix_market(here / "m.mtx", sparse<double>({{2, 0}, {0, 2}}));
    const auto only = [&](const std::string& words) {
        return number_after(here.run("sparsecl eigen a.mtx --count 1 " + words).out,
                            "eigenvalue 1: ");
    };
    CHECK(std::abs(only("m.mtx --largest") - (7 + std::sqrt(5)) / 4) < 1e-12);
    CHECK(std::abs(only("--near -4") - (7 - std::sqrt(5)) / 2) < 1e-12);
}

TEST_CASE("the tool's eigen says what has not converged, and what it cannot take", "[tool]") {
    const workplace here;
    test::write_text(here / "x.mtx", "earlier");
    const outcome early =
        here.run("sparsecl eigen poisson2d:9 --count 3 --max-iterations 1 -o x.mtx");
    CHECK((early.status == 1 && test::read_text(here / "x.mtx") == "earlier"));
    check_contains(early.out, ", not converged\n");
    for (const auto& [words, cause] : std::vector<std::pair<std::string, std::string>>{
             {"--largest --near 1", "not both"},
             {"--near 2+-3i", "--near needs a number"},
             {"--near 1,5", "--near needs a number"},
             {"--count 3", "from 1 to 2"},
             {"--vectors a.mtx", "the same file"},
             {"poisson2d:3", "mass matrix of 9 x 9"}}) {
        const outcome refused = here.run("sparsecl eigen a.mtx " + words);
        CHECK(refused.status == 2);
        check_contains(refused.err, cause);
    }
}

TEST_CASE("the tool finds complex eigenvalues of a real matrix", "[tool][slow]") {
    const workplace here;
    scl::write_matrix_market(here / "a.mtx", sparse<double>({{1, -2, 0}, {2, 1, 0}, {0, 0, 5}}));
    CHECK(here.run("sparsecl eigen a.mtx --count 1 --near 1-1.5i -o x.mtx").status == 0);
    CHECK(std::abs(here.result<std::complex<double>>().at(0) - std::complex(1.0, -2.0)) < 1e-12);
}

TEST_CASE("the tool solves for each column of B", "[tool]") {
    const workplace here;
    const scl::host_dense<double> b{2, 3, {5, 0, 3e100, 4, 0, -2e100}};
    scl::write_matrix_market(here / "b.mtx", b);
    const outcome solved = here.run("sparsecl solve a.mtx b.mtx -o x.mtx --history h.mtx");
    CHECK(solved.status == 0);
    check_contains(solved.out, "column 3: converged");
    const Eigen::MatrixXd x = eigen(scl::read_matrix_market_dense<double>(here / "x.mtx"));
    CHECK((x * Eigen::Vector3d(1, 1, 1e-100).asDiagonal() - Eigen::MatrixXd{{1, 0, 1}, {1, 0, -1}})
              .norm() < 1e-8);
    CHECK(scl::read_matrix_market_dense<double>(here / "h.mtx").cols == 3);
    check_contains(here.run("sparsecl solve poisson2d:3 b.mtx").err, "B is 2 x 3, but");
    CHECK(here.run("sparsecl solve a.mtx b.mtx --max-iterations 0").status == 1);
}
