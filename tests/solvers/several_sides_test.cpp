#include "support/elements.hpp"
#include "support/systems.hpp"

#include <Eigen/SparseLU>

using scl::layout;
using scl::solve_status;
using test::eigen;

namespace {

template <class Value>
scl::host_dense<Value> random_block(std::size_t rows, std::size_t cols,
                                    layout order = layout::row_major) {
    return {rows, cols, test::random(cols).values<Value>(rows * cols), order};
}

/// Each column of m(R, Z) is to be what m gives for that column alone.
template <class M>
void check_block_like_columns(const M& m, std::size_t cols, layout order, double tolerance) {
    using value = typename M::value_type;
    const scl::dense_matrix r(m.context(), random_block<value>(m.rows(), cols, order));
    scl::dense_matrix<value> z(m.context(), m.rows(), cols, order);
    m(r, z);
    scl::vector<value> alone(m.context(), m.rows());
    for (std::size_t j = 0; j < cols; ++j) {
        m(r.column(j), alone);
        CHECK(test::distance<value>(z.column(j).to_host(), eigen(alone.to_host())) < tolerance);
    }
}

template <class Value, class Index>
void check_columns(const scl::host_csr<Value, Index>& a, const scl::host_dense<Value>& b,
                   const scl::host_dense<Value>& x, const std::vector<scl::solve_report>& reports,
                   double tolerance) {
    const Eigen::SparseMatrix<Value> copy = eigen(a);
    const test::eigen_matrix<Value> exact =
        Eigen::SparseLU<Eigen::SparseMatrix<Value>>(copy).solve(eigen(b));
    REQUIRE(reports.size() == b.cols);
    for (Eigen::Index j = 0; j < exact.cols(); ++j) {
        INFO("column " << j);
        CHECK(reports[static_cast<std::size_t>(j)].converged());
        CHECK((eigen(x).col(j) - exact.col(j)).stableNorm() <=
              tolerance * exact.col(j).stableNorm());
    }
}

/// Helmholtz's, with damping.
template <class Value>
scl::host_csr<Value> complex_symmetric(const char* name) {
    auto a = scl::model_problem<Value>(name);
    for (Value& value : a.values)
        if (value.real() > 0) value -= Value(0.25, 0.5);
    return a;
}

} // namespace

TEMPLATE_LIST_TEST_CASE("preconditioners take a block as they take each column", "[blocks][small]",
                        test::solver_types) {
    using value = typename TestType::value;
    const auto a = test::on_device(test::hermitian<value, typename TestType::index>("poisson2d:6"));
    const auto check = [](const auto& m) {
        check_block_like_columns(m, 3, layout::column_major, 1e-5);
    };
    check(scl::jacobi(a));
    check(scl::block_jacobi(a, 5));
    check(scl::ilu0(a, {.match = true}));
    check(scl::amg(a, {.coarsest_rows = 10, .precision = scl::amg_precision::single}));
}

TEST_CASE("every preconditioner takes blocks of any width and order", "[blocks]") {
    const auto a = test::on_device(test::hermitian<double>("poisson2d:20"));
    const auto check = [](const char* name, const scl::any_operator<double>& m) {
        INFO(name);
        check_block_like_columns(m, 4, layout::row_major, 1e-5);
        check_block_like_columns(m, 19, layout::column_major, 1e-5);
    };
    check("ssor", scl::ssor(a));
    check("gauss-seidel", scl::gauss_seidel(a));
    check("chebyshev", scl::chebyshev(a));
    check("ic0 by sweeps", scl::ic0(a, {.sweeps = 2}));
    check("fsai", scl::fsai(a));
    check("cpr", scl::cpr(a, 2));
    check("schur", scl::schur(a, 300));
    check("W-cycle", scl::amg(a, {.cycle = scl::amg_cycle::w, .coarsest_rows = 10}));
    check("in float", scl::ilu0(scl::cast<float>(a)));
    check("a solver", scl::linear_solver(a));
}

TEST_CASE("a cycle reads its matrices once for all columns, whatever their sizes", "[blocks]") {
    const auto a = test::on_device(test::hermitian<double>("poisson2d:20"));
    const scl::amg m(a, {.precision = scl::amg_precision::single});
    const auto products_for = [&](std::size_t cols) {
        scl::dense_matrix r(a.context(), random_block<double>(a.rows(), cols));
        return test::launches_of("spmm", a.context(), [&] { m(r, r); });
    };
    CHECK(products_for(4) != 0);
    CHECK(products_for(16) == products_for(4));

    scl::host_dense<double> host = random_block<double>(a.rows(), 4);
    for (std::size_t i = 0; i < host.rows; ++i)
        host(i, 1) = 0x1p600 * host(i, 0), host(i, 2) = 0x1p-600 * host(i, 0);
    scl::dense_matrix z(a.context(), host);
    m(z, z);
    const Eigen::MatrixXd found = eigen(z.to_host());
    CHECK((0x1p-600 * found.col(1) - found.col(0)).norm() == 0);
    CHECK((0x1p600 * found.col(2) - found.col(0)).norm() == 0);
}

TEST_CASE("an optimised matrix multiplies blocks by its latest values", "[blocks]") {
    const scl::context ctx = test::context_with_few_groups();
    const auto host = test::hermitian<double>("poisson2d:200");
    auto a = scl::optimize(scl::csr_matrix(ctx, host));
    const auto x = random_block<double>(host.rows, 4);
    scl::dense_matrix<double> y(ctx, host.rows, 4);
    scl::multiply(a, scl::dense_matrix(ctx, x), y);
    scl::scale_rows(scl::vector(ctx, std::vector(host.rows, 2.0)), a);
    scl::multiply(a, scl::dense_matrix(ctx, x), y);
    CHECK(eigen(y.to_host()) == 2 * eigen(host) * eigen(x));
}

TEMPLATE_LIST_TEST_CASE("solvers take zero, equal and unlike columns together", "[blocks][small]",
                        test::solver_types) {
    using value = typename TestType::value;
    using real = scl::detail::real_of<value>;
    const auto host = test::hermitian<value, typename TestType::index>("poisson2d:4");
    const auto a = test::on_device(host);
    const scl::block_jacobi m(a, 4);
    auto b = random_block<value>(host.rows, 5);
    const real huge = std::sqrt(std::numeric_limits<real>::max()) * 1000;
    for (std::size_t i = 0; i < b.rows; ++i)
        b(i, 1) = 0, b(i, 2) = b(i, 0), b(i, 3) *= huge, b(i, 4) /= huge;
    const scl::solve_options options = scl::usual_options<value>();
    const auto check = [&](const auto& solver) {
        scl::dense_matrix<value> x(a.context(), b.rows, b.cols);
        std::vector<scl::solve_report> reports;
        const std::size_t single_checks = test::launches_of("check_convergence", a.context(), [&] {
            reports = solver(a, scl::dense_matrix(a.context(), b), x, m, options);
        });
        CHECK(single_checks == 0);
        check_columns(host, b, x.to_host(), reports, 30 * options.tolerance);
    };
    check(scl::cg);
    check(scl::bicgstab);
    check(scl::gmres);
}

TEST_CASE("each column takes about the iterations that it takes alone", "[blocks]") {
    const auto host = test::hermitian<test::complex_double>("poisson2d:20");
    const auto a = test::on_device(host);
    const scl::fsai m(a);
    const auto b = random_block<test::complex_double>(host.rows, 4, layout::column_major);
    const scl::dense_matrix sides(a.context(), b);
    const std::vector tolerances{1e-3, 1e-12, 1e-6, 1e-9};
    test::for_each_square_solver([&](const auto& solver) {
        scl::dense_matrix<test::complex_double> x(a.context(), b.rows, b.cols);
        const auto reports =
            solver(a, sides, x, m,
                   {.restart = 7, .record_history = true, .column_tolerances = tolerances});
        check_columns(host, b, x.to_host(), reports, 0.05);
        for (std::size_t j = 0; j < b.cols; ++j) {
            const auto column = sides.column(j).to_host();
            const auto alone = test::solve(
                solver, a, column, m, scl::solve_options{.tolerance = tolerances[j], .restart = 7});
            const double residual = test::relative_residual(host, column, x.column(j).to_host());
            CHECK(residual <= 1.01 * tolerances[j]);
            CHECK(std::abs(reports[j].residual - residual) < 0.01 * tolerances[j]);
            CHECK(reports[j].iterations <= alone.iterations + 2);
            CHECK(reports[j].history.size() == reports[j].iterations + 1);
        }
    });
}

TEST_CASE("a column that fails says so, and spoils no other", "[blocks]") {
    const auto host = test::hermitian<double>("poisson2d:12");
    const auto a = test::on_device(host);
    auto b = random_block<double>(host.rows, 5);
    b(7, 1) = test::poison<double>();
    const std::string settings = GENERATE("", "solver=bicgstab precond=ilu0", "solver=direct");
    const scl::linear_solver s(a, settings, {.column_tolerances = {1e-8, 1e-8, 1e-30, 1e-8, 1e-8}});
    scl::host_dense<double> x{b.rows, b.cols, std::vector(b.values.size(), 1.0)};
    const auto reports = s.solve(b, x);
    CHECK(reports[1].status == solve_status::not_finite);
    CHECK((reports[2].status == solve_status::stagnation && reports[2].residual < 1e-13));
    CHECK(!reports[2].advice.empty());
    for (const Eigen::Index j : {0, 3, 4}) {
        CHECK(reports[static_cast<std::size_t>(j)].converged());
        CHECK(reports[static_cast<std::size_t>(j)].method == s.method());
        CHECK((eigen(host) * eigen(x).col(j) - eigen(b).col(j)).norm() <
              1e-8 * eigen(b).col(j).norm());
    }
}

TEST_CASE("linear_solver takes many columns, on unlike rows and through a fallback", "[blocks]") {
    const auto check = [](const scl::host_csr<double>& host, const char* settings) {
        INFO(settings);
        const auto b = random_block<double>(host.rows, 21);
        scl::dense_matrix x(test::context(), b); // it is B too
        const auto reports =
            scl::linear_solver(test::on_device(host), settings, {.warm_start = false}).solve(x, x);
        check_columns(host, b, x.to_host(), reports, 1e-5);
    };
    check(test::penalty_grid(20, 1e20).a, "");
    auto windy = test::transport{20, 0.01, test::circling_wind}.by_differences().a;
    const auto factors = test::factors_over(4, windy.rows, 1);
    for (std::size_t i = 0, k = 0; i < windy.rows; ++i)
        for (; k < static_cast<std::size_t>(windy.row_offsets[i + 1]); ++k)
            windy.values[k] *= factors[i];
    check(windy, "solver=bicgstab precond=ilu0");
    check(windy, "solver=fgmres precond=bicgstab precond.precond=ilu0");
    auto indefinite = scl::model_problem<double>("poisson2d:20");
    std::replace(indefinite.values.begin(), indefinite.values.end(), 4.0, 2.9);
    check(indefinite, "");
}

TEST_CASE("several right sides keep out of a null space", "[blocks]") {
    const auto host = test::neumann_grid(12).a;
    const auto a = test::on_device(host);
    Eigen::MatrixXd exact = eigen(random_block<double>(host.rows, 3));
    exact.rowwise() -= exact.colwise().mean();
    const Eigen::MatrixXd b = eigen(host) * exact;
    scl::dense_matrix<double> x(a.context(), host.rows, 3);
    const scl::dense_matrix<double> sides(a.context(), host.rows, 3, {b.data(), 3 * host.rows},
                                          layout::column_major);
    for (const auto& report : scl::solve(a, sides, x, "null-space=constants"))
        CHECK(report.converged());
    CHECK((eigen(x.to_host()) - exact).norm() < 1e-6 * exact.norm());
}

TEST_CASE("several right sides that do not fit are refused, and X stays", "[blocks]") {
    const auto a = test::on_device(test::laplacian<double>(9));
    const scl::ilu0 m(a);
    const auto host = random_block<double>(9, 4);
    scl::dense_matrix x(a.context(), host);
    const scl::dense_matrix b(a.context(), host);
    CHECK_REFUSED(scl::dimension_error, "3 columns, but X has 4",
                  scl::cg(a, b.view(0, 0, 9, 3), x, m));
    CHECK_REFUSED(scl::dimension_error, "8", scl::cg(a, b.view(0, 0, 8, 4), x, m));
    CHECK_REFUSED(scl::dimension_error, "as many column_tolerances",
                  scl::cg(a, b, x, {.column_tolerances = {1e-3}}));
    CHECK_REFUSED(scl::invalid_argument, "for a dense B",
                  scl::cg(a, b.column(0), x.column(0), {.column_tolerances = {1e-3}}));
    CHECK(x.to_host().values == host.values);
    CHECK(scl::cg(a, b.view(0, 0, 9, 0), x.view(0, 0, 9, 0)).empty());
}

TEST_CASE("COCG solves a complex symmetric system", "[blocks][small]") {
    const auto host = complex_symmetric<test::complex_float>("poisson2d:4");
    const auto a = test::on_device(host);
    const auto b = random_block<test::complex_float>(host.rows, 1);
    const scl::solve_options options{.tolerance = 1e-5};
    for (const auto& found :
         {test::solve(scl::cocg, a, b.values, options),
          test::solve(scl::cocg, a, b.values, scl::jacobi(a), options),
          test::solve(scl::cocg, a, b.values, scl::block_jacobi(a, 4), options)}) {
        check_columns(host, b, {host.rows, 1, found.x}, {found}, 1e-4);
        CHECK(found.iterations <= host.rows);
    }
}

TEST_CASE("COCG is a setting, takes several columns, and names a matrix that it cannot take",
          "[blocks]") {
    using value = test::complex_double;
    const auto host = complex_symmetric<value>("poisson2d:30");
    const auto b = random_block<value>(host.rows, 3);
    scl::host_dense<value> x{b.rows, b.cols, std::vector<value>(b.values.size())};
    const auto reports = scl::solve(test::on_device(host), b, x, "solver=cocg precond=ilu0");
    check_columns(host, b, x, reports, 1e-6);
    CHECK(reports[0].iterations < 40);

    const auto windy = test::transport{12, 0.001, test::circling_wind}.by_differences();
    std::vector<double> unknowns(windy.b.size());
    const auto report =
        scl::solve(test::on_device(windy.a), windy.b, unknowns, "solver=cocg precond=none");
    CHECK(!report.converged());
    test::check_contains(report.advice, "equals its transpose");
}

TEST_CASE("columns in lock step have the restart's limit too", "[blocks]") {
    const auto a = test::on_device(scl::model_problem<double>("poisson2d:4"));
    const scl::dense_matrix<double> b(a.context(), 16, 4, test::random(1).values<double>(64));
    scl::dense_matrix<double> x(a.context(), 16, 4);
    CHECK_THROWS_AS(scl::fgmres(a, b, x, scl::jacobi(a), {.restart = 1001}), scl::invalid_argument);
}
