// What a solve returns when it fails.
#include "support/grids.hpp"
#include "support/systems.hpp"

using scl::solve_options;
using scl::solve_status;
using test::on_device;
using test::solve;

namespace {

/// A Neumann grid whose b does not add up to zero.
test::linear_problem unreachable(int side, bool has_uneven_edges) {
    test::random numbers(2);
    test::linear_problem s = test::neumann_grid(side, [&] {
        return has_uneven_edges ? 1 + static_cast<double>(numbers.below(100)) / 97 : 1;
    });
    s.b[0] = 1;
    if (side <= 10) return s;
    s.b = numbers.values<double>(s.b.size());
    s.b = test::to_std<double>(test::eigen(s.b).array() + (1e-3 - test::eigen(s.b).mean()));
    return s;
}

} // namespace

TEST_CASE("an unreachable b ends early, and never worse than the guess", "[solver]") {
    const int side = GENERATE(3, 10, 80);
    const test::linear_problem s = unreachable(side, GENERATE(false, true));
    const double least = std::abs(test::eigen(s.b).mean()) * side / test::eigen(s.b).norm();
    const auto a = on_device(s.a);
    const scl::ilu0 m(a, {.shift = side == 3 ? 0.01 : 0});
    const auto check = [&](const test::solution<double>& found, double most) {
        INFO("side " << side << ": " << to_string(found.status) << " after " << found.iterations
                     << " at " << found.residual / least << " of the least, with |x| "
                     << test::eigen(found.x).lpNorm<Eigen::Infinity>());
        CHECK((!found.converged() && found.residual <= most));
        CHECK(std::abs(found.residual - test::relative_residual(s.a, s.b, found.x)) <
              1e-14 * (1 + test::eigen(found.x).norm()));
        if (most < 1) CHECK(test::eigen(found.x).lpNorm<Eigen::Infinity>() < 1e5);
        if (most < 1) CHECK(found.iterations < 2000);
    };
    test::for_each_square_solver([&](const auto& solver) {
        check(solve(solver, a, s.b, solve_options{.max_iterations = 3000}), 1);
        check(solve(solver, a, s.b, m, solve_options{.max_iterations = 1000}), 1);
    });
    check(solve(scl::refine, a, s.b, m, solve_options{.max_iterations = 100}), 1);
    for (const auto& found :
         {solve(scl::minres, a, s.b), solve(scl::gmres, a, s.b), solve(scl::fgmres, a, s.b),
          solve(scl::gmres, a, s.b, solve_options{.restart = 200})})
        check(found, 1.001 * least);
    check(solve(scl::minres, a, s.b, scl::jacobi(a)), 1.1 * least);
    check(solve(scl::gmres, a, s.b, m), 2 * least);
}

TEST_CASE("CG gives up on a b that is mostly out of reach, also with fewer iterations than rows",
          "[solver]") {
    test::linear_problem s = test::neumann_grid(110);
    const auto a = on_device(s.a);
    const auto noise = test::random(1).values<double>(s.b.size());
    s.b = test::to_std<double>(1 + GENERATE(0.5, 0.05) * test::eigen(noise).array());
    for (const auto& found : {solve(scl::cg, a, s.b), solve(scl::cg, a, s.b, scl::jacobi(a)),
                              solve(scl::cg, a, s.b, scl::ic0(a))}) {
        INFO(to_string(found.status) << " after " << found.iterations << " at " << found.residual);
        CHECK((found.residual <= 1 && found.iterations < 2000));
    }
}

TEST_CASE("with unlike rows, an unreachable b leaves the least residual in its own units",
          "[solver]") {
    int edges = 0;
    test::linear_problem s = test::neumann_grid(4, [&] { return ++edges < 12 ? 1e3 : 1; });
    s.b.back() = 1;
    for (const auto& found :
         {solve(scl::minres, on_device(s.a), s.b), solve(scl::gmres, on_device(s.a), s.b),
          solve(scl::lsqr, on_device(s.a), s.b)}) {
        INFO(to_string(found.status) << " after " << found.iterations << " at " << found.residual);
        CHECK((!found.converged() && found.residual < 0.2501 && test::eigen(found.x).norm() < 1e3));
    }
}

TEST_CASE("a residual that is zero only by rounding does not pass", "[solver][small]") {
    // 0.1 + 0.3 is not quite the double 0.4, so some huge x near the constants leave no residual.
    const auto a =
        on_device(test::sparse<double>({{0.1, -0.1, 0}, {-0.1, 0.4, -0.3}, {0, -0.3, 0.3}}));
    const std::vector<double> guess(3, 0x1.3p60);
    scl::vector x(test::context(), guess);
    scl::vector<double> b(test::context(), 3);
    scl::multiply(a, x, b);
    REQUIRE(scl::norm2(b) > 0);
    const scl::solve_report report = scl::gmres(a, b, x, {.max_iterations = 0});
    CHECK((report.residual == 0 && !report.converged()));

    // A huge x that is exact does.
    const auto growing = on_device(test::sparse<double>({{0x1p-60, -1}, {0, 1}}));
    const auto found = solve(scl::gmres, growing, std::vector{0., 1.}, scl::ilu0(growing));
    CHECK((found.converged() && found.x == std::vector{0x1p60, 1.}));
}

TEST_CASE("a solve that diverges stops early, and gives the guess back", "[solver]") {
    const auto a = on_device(scl::model_problem<double>("poisson2d:12"));
    const scl::vector b(test::context(), test::random(1).values<double>(a.rows()));
    const std::vector<double> guess = test::random(2).values<double>(a.rows());
    scl::vector x(test::context(), guess);
    const scl::solve_report start = scl::cg(a, b, x, {.max_iterations = 0});
    const scl::solve_report report = scl::refine(a, b, x, scl::jacobi(a, {.weight = 1e3}));
    CHECK((report.status == solve_status::divergence && report.iterations < 9));
    CHECK((x.to_host() == guess && report.residual == start.residual));

    // CG on a matrix that is far from symmetric neither breaks down nor converges.
    const auto turn = on_device(test::sparse<double>({{1, 3}, {-3, 1}}));
    for (const std::size_t limit : {50U, 10'000U}) {
        const auto found =
            solve(scl::cg, turn, std::vector{1., 2.}, solve_options{.max_iterations = limit});
        INFO(to_string(found.status) << " after " << found.iterations);
        CHECK((found.status == solve_status::divergence && found.residual <= 1));
        CHECK(found.iterations < 1000);
    }
}

TEST_CASE("a solve that goes wrong late keeps what it had gained", "[solver]") {
    const auto a = on_device(scl::model_problem<double>("poisson2d:60"));
    const auto b = test::random(1).values<double>(a.rows());
    test::for_each_square_solver([&](const auto& solver) {
        int calls = 0;
        const auto found = solve(solver, a, b, [&](const auto& r, auto& z) {
            ++calls < 140 ? scl::copy(r, z) : scl::fill(z, test::poison<double>());
        });
        CHECK((found.status == solve_status::not_finite && found.residual < 0.1));
        CHECK(test::eigen(found.x).allFinite());
    });
}

TEST_CASE("a solve that is cut short on course keeps its last iterate", "[solver]") {
    const auto a = on_device(test::laplacian<double>(1000));
    for (const std::size_t limit : {1U, 25U}) {
        const solve_options options{.max_iterations = limit};
        for (const auto& found : {solve(scl::cg, a, std::vector(1000, 1.0), options),
                                  solve(scl::bicgstab, a, std::vector(1000, 1.0), options)})
            CHECK((found.status == solve_status::iteration_limit && found.residual > 1));
    }
}

TEST_CASE("NaN or infinity in A is seen even if b is zero", "[solver]") {
    const double bad = GENERATE(test::poison<double>(), HUGE_VAL);
    const auto a = on_device(test::sparse<double>({{1, 0}, {bad, 1}}));
    const scl::vector<double> b(test::context(), 2);
    scl::vector<double> x(test::context(), {1, 2});
    test::for_each_solver(
        [&](const auto& solver) { CHECK(solver(a, b, x).status == solve_status::not_finite); });
    const auto product = [&](const auto& v, auto& y) { scl::multiply(a, v, y); };
    CHECK(scl::cg(product, b, x).status == solve_status::not_finite);
    CHECK(x.to_host() == std::vector{1., 2.});
}
