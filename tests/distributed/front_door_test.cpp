// solve(), linear_solver, several right sides, null spaces and eigenpairs, on distributed matrices.
#include "support/multigrid.hpp"
#include "support/networks.hpp"
#include "support/ranks.hpp"
#include "support/spectra.hpp"

using test::ranks;

namespace {

test::solution<double> solved(const test::linear_problem& given, const scl::settings& asked = {}) {
    auto found =
        test::solve(scl::solve, test::spread(given.a, test::uneven(given.a.rows)), given.b, asked);
    INFO(found.method << ": " << found.advice);
    CHECK(found.converged());
    CHECK(test::error_of(found.x, given.solution()) < 1e-5);
    return found;
}

/// The rows of all ranks.
Eigen::MatrixXd gathered(const scl::dense_matrix<double>& own, const dist::partition& rows) {
    const Eigen::MatrixXd mine = test::eigen(own.to_host());
    Eigen::MatrixXd all(rows.total(), own.cols());
    for (Eigen::Index j = 0; j < all.cols(); ++j)
        all.col(j) = test::eigen(dist::vector(rows, test::to_std<double>(mine.col(j))).gather());
    return all;
}

} // namespace

TEST_CASE("solve chooses across ranks what it does on one", "[mpi]") {
    for (const test::linear_problem& given :
         {test::transport{24, 1}.by_elements(),
          test::transport{24, 1e-2, test::circling_wind}.by_differences(),
          test::lattice(16).problem}) {
        const auto serial = test::solve(scl::solve, test::on_device(given.a), given.b);
        const auto found = solved(given);
        CHECK(found.method == serial.method);
        CHECK(4 * found.iterations <= 5 * serial.iterations);
    }
}

TEST_CASE("a floating part that spans all ranks gets factors", "[mpi]") {
    constexpr std::size_t nodes = 200;
    for (const double ground : {0.0, 1.0}) {
        test::network line(nodes);
        for (std::size_t k = 1; k < nodes; ++k) line.link(k - 1, k, k == 3 ? 1e-10 : 1);
        line.feed(0, 1, 5);
        line.feed(nodes - 1, ground, 5);
        const auto found = test::solve(scl::solve, test::spread(line.matrix(), test::uneven(nodes)),
                                       line.currents);
        test::check_contains(found.method, ground == 0 ? "precond=direct" : "precond=amg");
        CHECK(line.largest_error(found.x) < 1e-2);
    }
}

TEST_CASE("solve falls back across ranks, and takes named parts", "[mpi]") {
    test::linear_problem shuffled{test::laplacian<double>(40), test::random(1).values<double>(40)};
    shuffled.a = test::from_eigen<double, std::int32_t>(
        test::eigen(shuffled.a).toDense().colwise().reverse().sparseView());
    test::check_contains(solved(shuffled).method, "precond=direct");

    const test::linear_problem definite = test::transport{14, 1}.by_elements();
    for (const char* asked : {"precond=jacobi", "precond=ilu0", "solver=cg pipelined=true",
                              "solver=direct", "solver=lsqr"})
        solved(definite, asked);
    solved(test::transport{14, 1e-2, test::circling_wind}.by_differences(), "precond=ilu0");
    if (ranks().size() == 1) return;
    CHECK_REFUSED(scl::invalid_argument, "several ranks", solved(definite, "precond=cpr"));
    CHECK_REFUSED(scl::invalid_argument, "different settings",
                  solved(definite, test::is_last_rank() ? "precond=jacobi" : ""));

    test::linear_problem unreachable = test::neumann_grid(12);
    unreachable.b[0] = 1;
    const auto failed =
        test::solve(scl::solve, test::spread(unreachable.a, test::uneven(144)), unreachable.b);
    CHECK((!failed.converged() && failed.residual <= 1 && !failed.advice.empty()));
}

TEST_CASE("every kind of part works across ranks", "[mpi][wide]") {
    const test::linear_problem given = test::transport{19, 1}.by_elements();
    for (const char* asked :
         {"precond=block-jacobi", "precond=ssor", "precond=chebyshev", "precond=ic0",
          "precond=ilut", "precond=fsai", "precond=none", "precond=cholesky",
          "precond=amg mixed=true", "precond=cg precond.precond=amg",
          "precond=amg precond.smoother=ic0",
          "precond=amg precond.max-levels=2 precond.coarsest-rows=0 precond.coarsest=cg"}) {
        INFO(asked);
        solved(given, asked);
    }
}

TEST_CASE("a linear_solver takes new values, and several right sides", "[mpi]") {
    test::linear_problem given = test::transport{16, 1}.by_elements();
    const dist::partition rows = test::uneven(given.a.rows);
    auto a = test::spread(given.a, rows);
    scl::linear_solver solver(a);
    given.for_each_entry(
        [](std::size_t i, std::size_t j, double& value) { value *= i == j ? 1.5 : 1; });
    a.refresh(test::rows_of(given.a, rows));
    solver.refresh(a);

    const scl::dense_matrix<double> all(test::context(), given.a.rows, 4,
                                        test::random(1).values<double>(4 * given.a.rows));
    const Eigen::MatrixXd exact = test::inverse(test::eigen(given.a)) * test::eigen(all.to_host());
    const scl::dense_matrix<double> b = test::own_rows(all, rows);
    const auto check = [&](auto solve) {
        scl::dense_matrix<double> x(test::context(), rows.count(), 4);
        const std::size_t& count = scl::detail::mpi::group_of(ranks()).sent.all_reduces;
        const std::size_t before = count;
        const std::vector<scl::solve_report> reports = solve(x);
        const std::size_t all_reduces = count - before;
        for (const scl::solve_report& report : reports) CHECK(report.converged());
        CHECK((gathered(x, rows) - exact).norm() < 1e-6 * exact.norm());
        return std::pair(all_reduces, reports[0].iterations);
    };
    check([&](auto& x) { return solver.solve(b, x); });
    const auto [all_reduces, iterations] =
        check([&](auto& x) { return scl::cg(a, b, x, {.tolerance = 1e-14}); });
    CHECK(all_reduces < 4 * iterations + 80); // the columns share them

    scl::dense_matrix<double> misfit(test::context(), rows.count(), test::is_last_rank() ? 3 : 4);
    CHECK_REFUSED(scl::dimension_error, "cannot take B", solver.solve(b, misfit));
    CHECK_REFUSED(scl::invalid_argument, "the same",
                  solver.refresh(test::spread(test::laplacian<double>(225), rows)));
}

TEST_CASE("a free body is solved with its rigid motions as the null space", "[mpi]") {
    const test::lattice solid(10, false);
    const dist::partition nodes = test::uneven(100);
    const dist::partition rows(ranks(), 2 * nodes.count());
    const auto own_nodes = test::own_rows(solid.coordinates(), nodes);
    const Eigen::MatrixXd modes = test::eigen(scl::rigid_body_modes(solid.coordinates()).to_host());
    Eigen::VectorXd exact = test::eigen(test::random(1).values<double>(200));
    exact -= modes * (modes.transpose() * modes).inverse() * (modes.transpose() * exact);

    const auto a = test::spread(solid.problem.a, rows);
    const dist::vector b =
        test::spread(test::to_std<double>(test::eigen(solid.problem.a) * exact), rows);
    dist::vector<double> x(rows);
    const auto own_modes = dist::rigid_body_modes(ranks(), own_nodes);
    const scl::linear_solver solver(a, scl::problem_data<double>{.coordinates = &own_nodes}, {},
                                    {.null_space = dist::null_space(ranks(), own_modes)});
    CHECK(solver.solve(b, x).converged());
    CHECK(test::error_of(x.gather(), exact) < 1e-6);
    if (ranks().size() > 1)
        CHECK_REFUSED(
            scl::invalid_argument, "distributed::null_space",
            scl::cg(a, b, x,
                    {.null_space = scl::null_space(scl::rigid_body_modes(solid.coordinates()))}));
}

TEST_CASE("eigenpairs are found across ranks", "[mpi]") {
    const auto k = scl::model_problem<double>("poisson2d:18");
    const dist::partition rows = test::uneven(k.rows);
    const auto spread = test::spread(k, rows);
    for (const scl::eigen_options& options :
         {scl::eigen_options{.count = 4}, {.count = 3, .largest = true}}) {
        const auto found = scl::eigenpairs(spread, options);
        test::check_values(found, test::wanted_of(test::laplacian_values(18, 2), options));
        CHECK(found.method.find("one rank") == std::string::npos);
    }

    // Its ghosts are not those of K.
    Eigen::MatrixXd m = Eigen::MatrixXd::Identity(324, 324);
    m.diagonal(100).setConstant(0.25);
    m.diagonal(-100).setConstant(0.25);
    const auto mass = test::spread(test::from_eigen<double, std::int32_t>(m.sparseView()), rows);
    const std::vector<double> exact = test::dense_values(test::eigen(k).toDense(), m);
    for (const scl::eigen_options& options :
         {scl::eigen_options{.count = 4}, {.count = 2, .shift = 1.0}}) {
        const auto found = scl::eigenpairs(spread, mass, options);
        test::check_values(found, test::wanted_of(exact, options));
        const Eigen::MatrixXd x = gathered(found.vectors, rows);
        CHECK((test::eigen(k) * x - m * x * test::eigen(found.values).asDiagonal()).norm() < 1e-6);
        CHECK((x.transpose() * m * x).isIdentity(1e-9));
    }
    CHECK_REFUSED(scl::invalid_argument, ranks().size() > 1 ? "different options" : "the count",
                  scl::eigenpairs(spread, {.count = test::is_last_rank() ? 0U : 2U}));
}

TEST_CASE("tiny, stiff and unsymmetric pencils go to one rank", "[mpi][wide]") {
    const auto tiny = test::spread(test::laplacian<double>(9), test::uneven(9));
    test::check_values(scl::eigenpairs(tiny, {.count = 9}), test::laplacian_values(9, 1));
    const auto general = scl::general_eigenpairs(tiny, {.count = 2});
    CHECK((general.converged() &&
           std::abs(general.values[1] - test::laplacian_values(9, 1)[1]) < 1e-9));

    // A free part that is far stiffer than the rest has the lowest mode.
    Eigen::MatrixXd k = Eigen::MatrixXd::Zero(202, 202);
    k.topLeftCorner(200, 200) = test::eigen(test::laplacian<double>(200)).toDense();
    k.bottomRightCorner(2, 2) = 1e6 * test::eigen(test::laplacian<double>(2, 1)).toDense();
    std::vector<double> exact = test::laplacian_values(200, 1);
    exact.insert(exact.begin(), 0);
    exact.resize(3);
    const auto stiff =
        test::spread(test::from_eigen<double, std::int32_t>(k.sparseView()), test::uneven(202));
    test::check_values(scl::eigenpairs(stiff, {.count = 3}), exact, 1e-6, 1e-8);

    const auto grid = test::spread(scl::model_problem<double>("poisson2d:18"), test::uneven(324));
    test::check_values(scl::eigenpairs(grid, {.count = 2}, dist::amg(grid)),
                       test::wanted_of(test::laplacian_values(18, 2), {.count = 2}));
}
