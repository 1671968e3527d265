// The solvers take the same steps on distributed operands as on whole ones.
#include "support/files.hpp"
#include "support/grids.hpp"
#include "support/ranks.hpp"

using test::ranks;

namespace {

template <class Value>
void check_alike(const test::solution<Value>& found, const test::solution<Value>& serial,
                 double share = 0.1) {
    CHECK(found.converged());
    CHECK(
        std::abs(static_cast<double>(found.iterations) - static_cast<double>(serial.iterations)) <=
        2 + share * static_cast<double>(serial.iterations));
    CHECK(test::distance<Value>(found.x, test::eigen(serial.x)) < 1e-4);
}

auto make_ilu0(const scl::csr_matrix<double>& block) {
    return scl::ilu0(block);
}

} // namespace

TEST_CASE("every solver matches its serial self", "[mpi]") {
    const auto whole = scl::model_problem<double>("box27:7");
    const auto b = test::random(1).values<double>(whole.rows);
    const auto serial = test::on_device(whole);
    const auto a = test::spread(whole, test::uneven(whole.rows));
    const scl::jacobi own(a.local());
    const auto wrapped = [&](const scl::vector<double>& r, scl::vector<double>& z) { own(r, z); };
    const scl::solve_options options{.tolerance = 1e-10, .record_history = true};
    test::for_each_solver([&](const auto& solver) {
        const auto expected = test::solve(solver, serial, b, options);
        const auto found = test::solve(solver, a, b, options);
        check_alike(found, expected);
        CHECK((std::abs(found.history.at(5) / expected.history.at(5) - 1) < 1e-4));
        const auto with_jacobi = test::solve(solver, serial, b, scl::jacobi(serial), options);
        check_alike(test::solve(solver, a, b, own, options), with_jacobi, 0.3);
        check_alike(test::solve(solver, a, b, wrapped, options), with_jacobi, 0.3);
    });
    const auto rough = [&](const scl::vector<double>& r, scl::vector<double>& z) {
        dist::vector<double> correction(a.row_parts());
        scl::cg(a, dist::vector(a.row_parts(), r.clone()), correction, {.tolerance = 1e-2});
        scl::copy(correction.local(), z);
    };
    CHECK(test::solve(scl::refine, a, b, rough, options).converged());
}

TEST_CASE("complex, tiny, singular and rectangular systems are solved", "[mpi]") {
    using complex = test::complex_float;
    const auto hermitian = test::hermitian<complex>("box27:4");
    const auto z = test::random(1).values<complex>(hermitian.rows);
    const scl::solve_options rough{.tolerance = 1e-6};
    check_alike(test::solve(scl::cg, test::spread(hermitian, test::uneven(64)), z, rough),
                test::solve(scl::cg, test::on_device(hermitian), z, rough));

    const auto tiny = test::spread(test::laplacian<double>(2), test::uneven(2));
    test::for_each_solver([&](const auto& solver) {
        CHECK(test::distance<double>(test::solve(solver, tiny, std::vector{0., 3.}).x,
                                     test::eigen(std::vector{1., 2.})) < 1e-7);
    });

    const auto singular = test::laplacian<double>(20, 1);
    std::vector<double> b(20);
    b.front() = 1;
    b.back() = -1;
    const scl::solve_options constants{.null_space = scl::null_space::constants()};
    check_alike(test::solve(scl::cg, test::spread(singular, test::uneven(20)), b, constants),
                test::solve(scl::cg, test::on_device(singular), b, constants));

    auto tall = test::random(2).matrix<double, std::int32_t>(std::vector<std::size_t>(20, 4), 8);
    const auto rows = test::uneven(20);
    const auto c = test::random(3).values<double>(20);
    check_alike(test::solve(scl::lsqr,
                            dist::matrix(rows, test::uneven(8, 0), test::rows_of(tall, rows)), c),
                test::solve(scl::lsqr, test::on_device(tall), c));
    for (std::size_t k = 0; k < tall.nnz(); ++k) tall.values[k] *= tall.columns[k] == 0 ? 1e9 : 1;
    const auto scaled = test::solve(
        scl::lsqr, dist::matrix(rows, test::uneven(8, 0), test::rows_of(tall, rows)), c);
    CHECK(test::distance<double>(
              scaled.x, test::eigen(test::solve(scl::lsqr, test::on_device(tall), c).x)) < 1e-4);
}

TEST_CASE("large rows on some ranks do not hide the rows of others", "[mpi]") {
    const test::linear_problem s = test::penalty_grid(12, 1e30);
    const Eigen::VectorXd exact = s.solution();
    const auto a = test::spread(s.a, test::uneven(s.a.rows));
    const auto check = [&](const test::solution<double>& found) {
        CHECK((found.converged() && test::error_of(found.x, exact) < 1e-5));
    };
    test::for_each_solver([&](const auto& solver) { check(test::solve(solver, a, s.b)); });
    test::for_each_square_solver(
        [&](const auto& solver) { check(test::solve(solver, a, s.b, scl::jacobi(a.local()))); });
}

TEST_CASE("a failed solve is no worse than its guess on any rank", "[mpi]") {
    test::linear_problem s = test::neumann_grid(4);
    s.b[0] = 1;
    const auto a = test::spread(s.a, test::uneven(s.a.rows));
    test::for_each_solver([&](const auto& solver) {
        const auto found = test::solve(solver, a, s.b, scl::solve_options{.max_iterations = 200});
        CHECK((!found.converged() && found.residual <= 1));
        CHECK(std::abs(found.residual - test::relative_residual(s.a, s.b, found.x)) <
              1e-14 * (1 + test::eigen(found.x).norm()));
    });
    CHECK(test::solve(scl::minres, a, s.b).residual < 0.2501);

    s.a.values.back() = test::poison<double>();
    CHECK(test::solve(scl::cg, test::spread(s.a, a.row_parts()), std::vector(16, 0.0)).status ==
          scl::solve_status::not_finite);
}

TEST_CASE("an iteration takes few all-reduces", "[mpi]") {
    const auto whole = scl::model_problem<double>("poisson2d:60");
    const auto a = test::spread(whole, test::uneven(whole.rows));
    const auto b = test::random(1).values<double>(whole.rows);
    const auto per_iteration = [&](const auto& solver, const auto&... m) {
        const std::size_t& count = scl::detail::mpi::group_of(ranks()).sent.all_reduces;
        const std::size_t before = count;
        CHECK(test::solve(solver, a, b, m...,
                          scl::solve_options{.tolerance = 0, .max_iterations = 60})
                  .iterations == 60);
        return (count - before) / 60;
    };
    const std::size_t any = ranks().size() > 1 ? 1 : 0;
    CHECK(per_iteration(scl::cg, scl::jacobi(a.local())) == any);
    CHECK(per_iteration(scl::cg, scl::ilu0(a.local())) == 2 * any);
    CHECK(per_iteration(scl::pipelined_cg, scl::ilu0(a.local())) == any);
    CHECK(per_iteration(scl::gmres) == any);
    CHECK(per_iteration(scl::bicgstab) == 3 * any);
}

TEST_CASE("overlap brings Schwarz's method nearer to the whole factorisation", "[mpi]") {
    auto whole = test::laplacian<double>(60);
    const auto b = test::random(1).values<double>(60);
    auto a = test::spread(whole, test::uneven(60));
    dist::schwarz everything(a, make_ilu0, 100);
    CHECK(test::solve(scl::gmres, a, b, everything).iterations == 1); // ILU(0) is exact here
    whole = test::laplacian<double>(60, 5);
    a.refresh(test::rows_of(whole, a.row_parts()));
    everything.refresh(a);
    CHECK(test::solve(scl::gmres, a, b, everything).iterations == 1);

    const auto grid = scl::model_problem<double>("poisson2d:30");
    const auto spread = test::spread(grid, test::uneven(900));
    const auto iterations = [&](const auto& m) {
        const auto solved = test::solve(scl::gmres, spread, std::vector(900, 1.0), m);
        CHECK(solved.converged());
        return solved.iterations;
    };
    const std::size_t apart = iterations(scl::ilu0(spread.local()));
    CHECK(iterations(dist::schwarz(spread, make_ilu0, 0)) == apart);
    CHECK((iterations(dist::schwarz(spread, make_ilu0)) < apart) == (ranks().size() > 1));
    dist::schwarz exact(spread, [](const auto& block) { return scl::lu(block); });
    exact.refresh(spread);
    CHECK(iterations(exact) < iterations(dist::schwarz(spread, make_ilu0)));
    CHECK(iterations(dist::two_level(spread, dist::schwarz(spread, make_ilu0), 100)) < apart);
}

TEST_CASE("with the coarse correction, iterations do not climb with the ranks", "[mpi]") {
    auto whole = scl::model_problem<double>("poisson3d:24");
    const std::vector b(whole.rows, 1.0);
    const auto serial = test::on_device(whole);
    const auto expected = test::solve(scl::cg, serial, b, scl::amg(serial));
    auto a = test::spread(whole, test::uneven(whole.rows));
    dist::two_level m(a, scl::amg(a.local()), 1000);
    check_alike(test::solve(scl::cg, a, b, m), expected, 1);

    const std::size_t before = test::solve(scl::cg, a, b, m).iterations;
    for (double& value : whole.values) value *= 64;
    a.refresh(test::rows_of(whole, a.row_parts()));
    m.refresh(a, scl::amg(a.local()));
    CHECK(test::solve(scl::cg, a, b, m).iterations == before);
}

TEST_CASE("what one rank does to a solve, all feel", "[mpi]") {
    const bool is_odd_one = test::is_last_rank();
    const auto a = test::spread(test::laplacian<double>(40), dist::partition::even(ranks(), 40));
    const auto b = test::random(1).values<double>(40);
    scl::solve_options options;
    if (is_odd_one) options.monitor = [](std::size_t iterations, double) { return iterations < 3; };
    const auto stopped = test::solve(scl::cg, a, b, options);
    CHECK((stopped.status == scl::solve_status::stopped && stopped.iterations == 3));

    CHECK_REFUSED(
        scl::invalid_argument, "0 or more",
        test::solve(scl::cg, a, b, scl::solve_options{.tolerance = is_odd_one ? -1 : 1e-8}));
    if (ranks().size() > 1)
        CHECK_REFUSED(
            scl::invalid_argument, "different options",
            test::solve(scl::cg, a, b, scl::solve_options{.max_iterations = is_odd_one ? 5U : 6U}));
    const auto other = test::on_device(test::laplacian<double>(3));
    CHECK_REFUSED(
        scl::dimension_error, "the preconditioner and x",
        test::solve(scl::cg, a, b, is_odd_one ? scl::jacobi(other) : scl::jacobi(a.local())));

    int calls = 0;
    const auto fails = [&](const scl::vector<double>& r, scl::vector<double>& z) {
        if (is_odd_one && ++calls % 3 == 0) throw scl::io_error("gave up");
        scl::copy(r, z);
    };
    test::for_each_solver([&](const auto& solver) {
        CHECK_REFUSED(scl::io_error, "gave up", test::solve(solver, a, b, fails));
    });
    CHECK_REFUSED(scl::io_error, "gave up",
                  test::solve(scl::gmres, a, b, dist::two_level(a, fails, 2)));
    auto kept = test::spread(b, a.row_parts());
    CHECK_REFUSED(scl::io_error, "gave up", scl::gmres(a, kept.clone(), kept, fails));
    CHECK_REFUSED(scl::io_error, "gave up",
                  scl::gmres(
                      [&](const auto& r, auto& z) {
                          calls = 2;
                          fails(r, z);
                      },
                      kept.clone(), kept));
    CHECK(kept.gather() == b);
    calls = 2;
    auto z = test::spread(b, a.row_parts());
    CHECK_REFUSED(scl::io_error, "gave up", dist::two_level(a, fails, 2)(z.local(), z.local()));
    CHECK(test::solve(scl::cg, a, b).converged());
}

TEST_CASE("solves match on the public matrices", "[data][mpi]") {
    const auto check = [](const auto& solver, const char* name) {
        INFO(name);
        const auto whole = test::read_gzipped<double>(test::real_matrix_path(name));
        const auto b =
            test::to_std<double>(test::eigen(whole) * test::eigen_vector<double>::Ones(
                                                          static_cast<Eigen::Index>(whole.cols)));
        const auto serial = test::on_device(whole);
        const auto a = test::spread(whole, test::uneven(whole.rows));
        const scl::solve_options options{.tolerance = 1e-11};
        const auto expected = test::solve(solver, serial, b, scl::jacobi(serial), options);
        const auto found = test::solve(solver, a, b, scl::jacobi(a.local()), options);
        check_alike(found, expected, 0.25);
        CHECK(test::relative_residual(whole, b, found.x) < 2e-11);
        const dist::two_level m(a, dist::schwarz(a, make_ilu0), 50);
        const auto faster = test::solve(scl::gmres, a, b, m,
                                        scl::solve_options{.tolerance = 1e-11, .restart = 100});
        CHECK(test::relative_residual(whole, b, faster.x) < 2e-11);
    };
    for (const char* name : {"Dubcova1", "bcsstk16", "ani4"}) check(scl::cg, name);
    check(scl::bicgstab, "sherman5");
    check(scl::gmres, "gr_30_30");
}
