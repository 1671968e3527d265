#include "support/multigrid.hpp"

using test::eigen;
using test::on_device;

TEMPLATE_LIST_TEST_CASE("FSAI with room for every entry is the inverse", "[triangles][small]",
                        test::solver_types) {
    using value = typename TestType::value;
    auto host = test::hermitian<value, typename TestType::index>("poisson2d:2");
    for (const bool is_hermitian : {true, false}) {
        if (!is_hermitian) host.values[1] *= test::number<value>(-2, 1);
        const auto a = scl::multiply(on_device(host), on_device(host)); // has no zeros
        const scl::fsai m(a, {.power = 1, .row_entries = 4});
        const test::eigen_matrix<value> inverse = test::inverse(eigen(a.to_host()));
        CHECK((test::as_matrix(m) - inverse).norm() < 1e-5 * inverse.norm());
        if (is_hermitian) test::check_refresh(m, a);
    }
}

TEST_CASE("FSAI has the rows of its definition, and gains from more entries", "[triangles]") {
    // For (-1, 2, -1), row i of L is (1/2, 1), and what is left of the diagonal is 3/2.
    Eigen::MatrixXd lower = Eigen::MatrixXd::Identity(9, 9);
    lower.diagonal(-1).fill(0.5);
    Eigen::VectorXd inverses = Eigen::VectorXd::Constant(9, 1 / 1.5);
    inverses[0] = 0.5;
    const scl::fsai m(on_device(test::laplacian<double>(9)), {.power = 1});
    CHECK((test::as_matrix(m) - lower.transpose() * inverses.asDiagonal() * lower).norm() < 1e-14);

    const test::linear_problem given = test::transport{40, 1}.by_elements();
    const auto a = on_device(given.a);
    std::size_t before = test::checked_iterations(scl::cg, given, scl::jacobi(a));
    CHECK(test::checked_iterations(scl::cg, given, scl::fsai(a, {.row_entries = 1})) <= before + 1);
    for (const scl::fsai_options options : {scl::fsai_options{1, 16}, {2, 16}, {4, 32}}) {
        const std::size_t now = test::checked_iterations(scl::cg, given, scl::fsai(a, options));
        CHECK(20 * now < 17 * before);
        before = now;
    }
}

TEST_CASE("FSAI bears a singular block and a dense row, and refuses what it cannot take",
          "[triangles]") {
    const auto singular = on_device(test::sparse<double>({{1, -1}, {-1, 1}}));
    CHECK(test::as_matrix(scl::fsai(singular)) == Eigen::MatrixXd::Identity(2, 2));

    constexpr int n = 20'000;
    std::vector<scl::detail::triplet<double, int>> entries;
    for (int i = 0; i + 1 < n; ++i)
        entries.insert(entries.end(),
                       {{i, i, 2}, {i, n - 1, -1}, {n - 1, i, -1}, {n - 1, n - 1, 1}});
    const test::linear_problem arrow{scl::detail::assemble(n, n, entries), std::vector(n, 1.0)};
    const auto found =
        test::solve(scl::cg, on_device(arrow.a), arrow.b, scl::fsai(on_device(arrow.a)));
    CHECK((found.converged() && found.iterations <= 5));
    CHECK(std::abs(found.x.back() - (n + 1.0) / (n - 1)) < 1e-6);

    CHECK_REFUSED(scl::pivot_error, "row 0",
                  scl::fsai(on_device(test::sparse<double>({{0, 1}, {1, 0}}))));
    CHECK_REFUSED(scl::invalid_argument, "power", scl::fsai(singular, {.power = 0}));
    CHECK_REFUSED(scl::invalid_argument, "32", scl::fsai(singular, {.row_entries = 33}));
    CHECK(test::applied(scl::fsai(on_device(scl::host_csr<double>{})), std::vector<double>{})
              .empty());
}
