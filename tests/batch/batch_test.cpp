#include "support/systems.hpp"

#include <Eigen/LU>

#include <Eigen/SparseLU>

using scl::solve_status;
using test::eigen;

namespace {

/// Systems with one pattern, each with a shift, a scale and a right side of its own.
template <class Value>
struct batch {
    batch(scl::host_csr<Value> first, std::size_t count, bool is_hermitian = true)
        : pattern(std::move(first)), values{count, pattern.nnz(), {}},
          b{count, pattern.rows, test::random(2).values<Value>(count * pattern.rows)},
          x{count, pattern.rows, std::vector<Value>(count * pattern.rows)} {
        for (std::size_t s = 0; s < count; ++s)
            for (std::size_t i = 0, k = 0; i < pattern.rows; ++i)
                for (; k < static_cast<std::size_t>(pattern.row_offsets[i + 1]); ++k) {
                    const auto j = static_cast<std::size_t>(pattern.columns[k]);
                    const int added = i == j ? static_cast<int>(s % 5) : 0;
                    const int halved = !is_hermitian && j > i ? 2 : 1;
                    values.values.push_back((pattern.values[k] + test::number<Value>(added)) *
                                            test::number<Value>(1 << s % 3 * 10) /
                                            test::number<Value>(halved));
                }
    }

    void solve(const scl::settings& given = {}, const scl::context& ctx = test::context()) {
        scl::dense_matrix unknowns(ctx, x);
        reports = scl::batch_solver(scl::csr_matrix(ctx, pattern), x.rows, given)
                      .solve(scl::dense_matrix(ctx, values), scl::dense_matrix(ctx, b), unknowns);
        x = unknowns.to_host();
    }

    void check(std::size_t s, double tolerance) const {
        INFO("system " << s << " after " << reports.at(s).iterations << " iterations");
        const auto row = [&](const scl::host_dense<Value>& all) {
            return test::to_std<Value>(eigen(all).row(static_cast<Eigen::Index>(s)).transpose());
        };
        scl::host_csr<Value> a = pattern;
        a.values = row(values);
        const Eigen::SparseMatrix<Value> copy = eigen(a);
        CHECK(reports[s].converged());
        CHECK(test::distance<Value>(row(x), Eigen::SparseLU<Eigen::SparseMatrix<Value>>(copy).solve(
                                                eigen(row(b)))) < tolerance);
        CHECK(std::abs(reports[s].residual - test::relative_residual(a, row(b), row(x))) <
              tolerance / 1000);
    }

    void check_all(double tolerance) const {
        for (std::size_t s = 0; s < x.rows; ++s) check(s, tolerance);
    }

    scl::host_csr<Value> pattern;
    scl::host_dense<Value> values;
    scl::host_dense<Value> b;
    scl::host_dense<Value> x;
    std::vector<scl::batch_report> reports;
};

std::string each_method() {
    return GENERATE("solver=lu", "solver=cg precond=jacobi", "solver=cg precond=ilu0",
                    "solver=bicgstab precond=jacobi", "solver=bicgstab precond=ilu0");
}

} // namespace

TEMPLATE_LIST_TEST_CASE("each method solves a batch", "[blocks][small]", test::solver_types) {
    using value = typename TestType::value;
    const std::string method = each_method();
    INFO(method);
    batch<value> systems(test::hermitian<value>("poisson2d:5"), 3, test::contains(method, "cg "));
    systems.solve(method);
    systems.check_all(30 * scl::usual_options<value>().tolerance);
}

TEST_CASE("a batch takes systems from one row to thousands, with long rows too", "[blocks]") {
    const auto [name, method] =
        GENERATE(table<std::string, std::string>({{"poisson2d:1", ""},
                                                  {"poisson2d:8", ""},
                                                  {"box27:7", ""},
                                                  {"poisson3d:10", "solver=cg"},
                                                  {"poisson2d:45", "precond=ilu0"}}));
    INFO(name);
    batch<double> systems(scl::model_problem<double>(name), 4, method == "solver=cg");
    systems.solve(method);
    systems.check_all(1e-5);
}

TEST_CASE("a batch's ILU(0) is exact where elimination makes no fill", "[blocks]") {
    // A tree whose nodes come before their parents, and whose edges go one way or both.
    const bool has_long_row = GENERATE(false, true);
    constexpr std::size_t rows = 300;
    std::vector a(rows, std::vector<double>(rows));
    const std::vector<double> draws = test::random(3).values<double>(rows);
    for (std::size_t i = 0; i < rows; ++i) {
        const std::size_t parent = has_long_row && i % 4 == 0 ? rows - 1 : i + 1 + i * i % 23;
        a[i][i] = 4;
        if (parent >= rows) continue;
        if (i % 3 != 0) a[i][parent] = 0.5 + draws[i] / 8;
        if (i % 3 != 1) a[parent][i] = draws[i] / 8 - 1;
    }
    batch<double> systems(test::sparse<double>(a), 2);
    systems.solve("precond=ilu0");
    systems.check_all(1e-12);
    CHECK(systems.reports[0].iterations == 1);
}

TEST_CASE("a batch may fill several launches, and have little local memory", "[blocks]") {
    scl::detail::device_tuning shapes = test::tuning();
    shapes.max_groups = 2, shapes.local_memory = 512;
    batch<double> systems(scl::model_problem<double>("poisson2d:9"), 400);
    const scl::context ctx = test::context_with(test::context().device(), shapes);
    REQUIRE(test::launches_of("solve_systems", ctx, [&] { systems.solve("precond=ilu0", ctx); }) >
            1);
    for (const std::size_t s : {0U, 201U, 399U}) systems.check(s, 1e-6);
}

TEST_CASE("singular and poisoned systems spoil no others in a batch", "[blocks]") {
    const std::string method = each_method();
    INFO(method);
    batch<double> systems(test::hermitian<double>("poisson2d:5"), 8);
    for (std::size_t k = 0; k < systems.values.cols; ++k) systems.values(1, k) = 0;
    for (std::size_t k = 0; k < 3; ++k) systems.values(2, k) = 0; // the first row
    systems.b(2, 0) = 1;
    systems.values(3, 7) = test::poison<double>();
    for (std::size_t i = 0; i < systems.b.cols; ++i) {
        systems.b(4, i) = 0, systems.x(4, i) = 1;
        systems.b(5, i) *= 1e100;
    }
    systems.solve(method);
    CHECK((!systems.reports[1].converged() && !systems.reports[2].converged()));
    CHECK(systems.reports[3].status == solve_status::not_finite);
    CHECK((systems.reports[4].converged() && eigen(systems.x).row(4).isZero(0)));
    CHECK(eigen(systems.x).allFinite());
    for (const std::size_t s : {0U, 5U, 6U, 7U}) systems.check(s, 1e-6);
}

TEST_CASE("a batch solves for right sides that have all but vanished beside the guess",
          "[blocks]") {
    batch<double> systems(test::hermitian<double>("poisson2d:5"), 2);
    const Eigen::VectorXd unit_answer =
        Eigen::MatrixXd(eigen(systems.pattern)).lu().solve(Eigen::VectorXd::Ones(25));
    const double size = GENERATE(1e-160, 1e-310);
    systems.b.values.assign(50, size), systems.x.values.assign(50, GENERATE(0, 1));
    systems.solve(each_method());
    CHECK(systems.reports[0].converged());
    CHECK(eigen(systems.x)
              .row(0)
              .transpose()
              .unaryExpr([&](double x) { return x / size; })
              .isApprox(unit_answer, 1e-5));
}

TEST_CASE("each system of a batch stops by itself, and starts from its guess", "[blocks]") {
    batch<double> systems(scl::model_problem<double>("poisson2d:12"), 5);
    systems.solve("solver=cg precond=jacobi max-iterations=25");
    CHECK((systems.reports[0].status == solve_status::iteration_limit &&
           systems.reports[0].iterations == 25));
    CHECK((systems.reports[4].converged() && systems.reports[4].iterations < 20));
    systems.solve("solver=cg precond=jacobi");
    CHECK(systems.reports[4].iterations == 0);
    systems.check_all(1e-6);
    systems.solve("solver=cg precond=jacobi tol=1e-30");
    CHECK(systems.reports[0].status == solve_status::stagnation);
}

TEST_CASE("a batch pivots, and turns to ILU(0) where Jacobi fails", "[blocks]") {
    batch<double> swapped(test::sparse<double>({{0, 1e-3, 2e-3}, {3, 0, 1}, {1e3, 1e3, 0}}), 2);
    swapped.solve("tol=1e-6");
    swapped.check_all(1e-3);

    auto chain = test::laplacian<double>(100);
    for (std::size_t k = 0; k < chain.nnz(); ++k)
        chain.values[k] = std::array{0.25, 3.0, -3.0}[k % 3];
    batch<double> waves(chain, 1);
    waves.solve("precond=jacobi max-iterations=100");
    CHECK(!waves.reports[0].converged());
    waves.solve("max-iterations=100");
    waves.check_all(1e-6);
}

TEST_CASE("a batch takes vectors and views, and refuses what does not fit", "[blocks]") {
    batch<double> systems(test::hermitian<double>("poisson2d:5"), 3);
    const auto pattern = test::on_device(systems.pattern);
    const scl::batch_solver many(pattern, 3);
    const scl::vector values(test::context(), systems.values.values);
    const scl::vector b(test::context(), systems.b.values);
    scl::vector<double> store(test::context(), 2 * b.size());
    const auto x = store.view(1, b.size(), 2);
    systems.reports = many.solve(values, b, x);
    systems.x.values = x.to_host();
    systems.check_all(1e-10);

    CHECK_REFUSED(scl::dimension_error, "25 elements for each of the 3",
                  many.solve(values, b, store));
    CHECK_REFUSED(scl::invalid_argument, "choose from cg, bicgstab, lu",
                  scl::batch_solver(pattern, 3, "solver=gmres"));
    CHECK_REFUSED(scl::invalid_argument, "no setting `mixed`",
                  scl::batch_solver(pattern, 3, "mixed=true"));
    CHECK_REFUSED(scl::invalid_argument, "takes no preconditioner",
                  scl::batch_solver(pattern, 3, "solver=lu precond=ilu0"));
    CHECK_REFUSED(scl::invalid_argument, "up to 64 rows",
                  scl::batch_solver(test::on_device(test::laplacian<double>(65)), 3, "solver=lu"));
    CHECK_REFUSED(scl::invalid_argument, "1 to 4096 rows",
                  scl::batch_solver(test::on_device(test::laplacian<double>(4097)), 3));
    CHECK_REFUSED(scl::pivot_error, "row 0",
                  scl::batch_solver(test::on_device(test::sparse<double>({{0, 1}, {1, 1}})), 3,
                                    "precond=ilu0"));
    CHECK(scl::batch_solver(pattern, 0)
              .solve(values.view(0, 0), b.view(0, 0), store.view(0, 0))
              .empty());
}
