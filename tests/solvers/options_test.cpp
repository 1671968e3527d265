// What all solvers share: their options, their statuses and their refusals.
#include "support/systems.hpp"

using scl::solve_options;
using scl::solve_status;
using test::on_device;
using test::solve;
using test::sparse;

TEST_CASE("lucky starts, empty systems, and b as x", "[solver]") {
    const scl::context& ctx = test::context();
    const auto identity = on_device(sparse<double>({{1, 0}, {0, 1}}));
    test::for_each_solver([&](const auto& solver) {
        for (const auto& found :
             {solve(solver, identity, std::vector{3., 4.}),
              solve(solver, identity, std::vector{3., 4.}, scl::jacobi(identity))})
            CHECK((found.converged() && found.iterations == 1 && found.residual < 1e-15));

        scl::vector<double> x(ctx, {3, 4});
        const scl::solve_report exact = solver(identity, x.clone(), x);
        CHECK((exact.converged() && exact.iterations == 0 && exact.residual == 0));
        CHECK(solver(on_device(sparse<double>({{3, 0}, {0, 8}})), x, x, {.warm_start = false})
                  .converged());
        CHECK(test::distance<double>(x.to_host(), Eigen::Vector2d(1, 0.5)) < 1e-8);
        CHECK(solver(identity, scl::vector<double>(ctx, 2), x).converged());
        CHECK(x.to_host() == std::vector{0., 0.});
        CHECK(solve(solver, on_device(scl::host_csr<double>{}), std::vector<double>{}).converged());
    });
}

TEST_CASE("an exact preconditioner takes one iteration", "[solver]") {
    const auto a = on_device(test::laplacian<double>(50));
    const scl::ilu0 exact(a);
    test::for_each_square_solver([&](const auto& solver) {
        CHECK(solve(solver, a, test::random(1).values<double>(50), exact).iterations == 1);
    });
}

TEST_CASE("the limit is a status, with the true residual of a better x", "[solver]") {
    const auto a = test::hermitian<double>("ragged27:6");
    const auto b = test::random(1).values<double>(a.rows);
    const std::size_t limit = GENERATE(0U, 1U, 25U);
    test::for_each_solver([&](const auto& solver) {
        const auto found = solve(solver, on_device(a), b,
                                 solve_options{.tolerance = 1e-14, .max_iterations = limit});
        CHECK((found.status == solve_status::iteration_limit && found.iterations == limit));
        CHECK(std::abs(found.residual - test::relative_residual(a, b, found.x)) < 1e-12);
        CHECK((limit < 25 || found.residual < 0.1));
    });
}

TEMPLATE_TEST_CASE("float does not claim what it cannot reach", "[solver]", float,
                   test::complex_float) {
    const auto a = test::laplacian<TestType>(GENERATE(20, 1000));
    auto b = test::random(1).values<TestType>(a.rows);
    for (TestType& element : b) element /= 7;
    test::for_each_solver([&](const auto& solver) {
        const auto found = solve(solver, on_device(a), b,
                                 solve_options{.tolerance = 1e-12, .max_iterations = 1000});
        CHECK(!found.converged());
        CHECK((a.rows > 20 || found.status == solve_status::stagnation));
        const double residual = test::relative_residual(a, b, found.x);
        CHECK((found.residual > residual / 3 && found.residual < residual * 3));
    });
}

TEST_CASE("each failure has its own status", "[solver]") {
    const auto nan = test::poison<double>();
    const auto singular = on_device(sparse<double>({{1, -1}, {-1, 1}}));
    test::for_each_solver([&](const auto& solver) {
        CHECK(solve(solver, singular, std::vector{1., nan}).status == solve_status::not_finite);
        CHECK(solve(solver, on_device(sparse<double>({{1, nan}, {nan, 1}})), std::vector{1., 1.},
                    solve_options{.warm_start = false})
                  .status == solve_status::not_finite);
        const auto poisoned = solve(solver, singular, std::vector{1., -1.},
                                    [&](const auto&, auto& z) { scl::fill(z, nan); });
        CHECK((poisoned.status == solve_status::not_finite && poisoned.x == std::vector{0., 0.}));
        const auto inconsistent = solve(solver, singular, std::vector{1., 1.});
        CHECK((inconsistent.status == solve_status::breakdown &&
               inconsistent.x == std::vector{0., 0.}));
    });
    const auto turn = on_device(sparse<double>({{0, 1}, {-1, 0}}));
    CHECK(solve(scl::bicgstab, turn, std::vector{1., 2.}).status == solve_status::breakdown);
    CHECK(solve(scl::gmres, turn, std::vector{1., 2.}, solve_options{.restart = 1}).status ==
          solve_status::stagnation);
    CHECK(solve(scl::gmres, turn, std::vector{1., 2.}).converged());
    const auto indefinite = on_device(sparse<double>({{3, 1}, {1, -1}}));
    CHECK(solve(scl::minres, indefinite, std::vector{1., 1.}, scl::jacobi(indefinite)).status ==
          solve_status::breakdown);
}

TEMPLATE_TEST_CASE("scaling A or b by a power of two changes nothing", "[solver]", float, double) {
    const solve_options options{.tolerance = 1e-4};
    const auto a = test::hermitian<TestType>("ragged27:3");
    const auto b = test::random(1).values<TestType>(a.rows);
    const int power = GENERATE(1, -1) * (std::numeric_limits<TestType>::max_exponent - 30);
    const TestType factor = std::ldexp(TestType{1}, power);
    auto scaled = a;
    scaled.values = test::to_std<TestType>(test::eigen(a.values) * factor);
    const auto scaled_b = test::to_std<TestType>(test::eigen(b) * factor);
    const auto check = [&](const auto& iterate) {
        const std::size_t usual = iterate(on_device(a), b).iterations;
        for (const auto& found : {iterate(on_device(scaled), b), iterate(on_device(a), scaled_b)})
            CHECK((found.converged() && found.iterations == usual));
    };
    INFO(power);
    test::for_each_solver([&](const auto& solver) {
        check([&](const auto& matrix, const auto& right) {
            return solve(solver, matrix, right, options);
        });
    });
    test::for_each_square_solver([&](const auto& solver) {
        check([&](const auto& matrix, const auto& right) {
            return solve(solver, matrix, right, scl::jacobi(matrix), options);
        });
        check([&](const auto& matrix, const auto& right) {
            return solve(solver, matrix, right, scl::block_jacobi(matrix, 1), options);
        });
    });
}

TEST_CASE("the history, the monitor and the absolute tolerance", "[solver]") {
    const auto a = on_device(scl::model_problem<double>("poisson2d:14"));
    const auto b = test::random(1).values<double>(a.rows());
    test::for_each_solver([&](const auto& solver) {
        const auto whole = solve(solver, a, b, solve_options{.record_history = true});
        REQUIRE(whole.history.size() == whole.iterations + 1);
        CHECK((whole.history.front() == 1 && whole.history.back() <= 1e-8 &&
               whole.history[whole.iterations - 1] > 1e-8));

        std::vector<double> told{1};
        const auto stopped =
            solve(solver, a, b, solve_options{.monitor = [&](std::size_t done, double residual) {
                      CHECK(done == told.size());
                      told.push_back(residual);
                      return done < 13;
                  }});
        CHECK((stopped.status == solve_status::stopped && stopped.iterations == 13 &&
               stopped.history.empty()));
        CHECK(told == std::vector(whole.history.begin(), whole.history.begin() + 14));
        CHECK(std::abs(stopped.residual / told.back() - 1) < 1e-4);

        const auto absolute = solve(
            solver, a, b,
            solve_options{.tolerance = 0, .absolute_tolerance = 1e-8 * test::eigen(b).norm()});
        CHECK((absolute.converged() && absolute.x == whole.x));
    });
}

TEST_CASE("a cold start ignores x, a warm one gains from it, and neither allocates again",
          "[solver]") {
    const scl::context& ctx = test::context();
    const auto a = on_device(scl::model_problem<double>("poisson2d:14"));
    const scl::vector b(ctx, test::random(1).values<double>(a.rows()));
    scl::vector<double> x(ctx, a.rows());
    test::for_each_solver([&](const auto& solver) {
        scl::fill(x, test::poison<double>());
        const scl::solve_report cold = solver(a, b, x, {.warm_start = false});
        const std::size_t allocations = scl::detail::state_of(ctx).pool.allocations();
        scl::axpby(1e-6, b, 1, x);
        const scl::solve_report warm = solver(a, b, x);
        CHECK((cold.converged() && warm.converged() && warm.iterations < cold.iterations / 2));
        CHECK(scl::detail::state_of(ctx).pool.allocations() == allocations);
    });
}

TEST_CASE("a declared null space is kept out of x", "[solver][small]") {
    const scl::context& ctx = test::context();
    // Two rods with free ends, so that two vectors are null. They are given as neither orthogonal
    // nor unit.
    const auto rod = on_device(test::laplacian<double>(3, 1));
    const auto a = scl::kronecker(scl::identity_matrix<double>(ctx, 2), rod);
    const scl::null_space both(scl::dense_matrix<double>(
        ctx, 6, 2, std::vector<double>{1, 2, 1, 2, 1, 2, 1, 5, 1, 5, 1, 5}));
    const auto pair = on_device(sparse<double>({{1, -1}, {-1, 1}}));
    const solve_options constants{.null_space = scl::null_space::constants()};
    test::for_each_solver([&](const auto& solver) {
        scl::vector<double> x(ctx, {9, 9, 9, 1, 2, 3});
        CHECK(solver(a, scl::vector<double>(ctx, {1, 0, -1, 1, -2, 1}), x, scl::jacobi(a),
                     {.null_space = both})
                  .converged());
        CHECK(test::distance<double>(
                  x.to_host(), test::eigen(std::vector{3., 0., -3., 1., -2., 1.}) / 3) < 1e-7);

        CHECK(test::distance<double>(solve(solver, pair, std::vector{1., -1.}, constants).x,
                                     Eigen::Vector2d(0.5, -0.5)) < 1e-12);
        const auto inconsistent = solve(solver, pair, std::vector{1., 1.}, constants);
        CHECK((!inconsistent.converged() && inconsistent.residual == 1 &&
               test::eigen(inconsistent.x).allFinite()));
    });
    // What is left of b is then the least that any x can leave.
    const auto partly = solve(scl::cg, pair, std::vector{2., 0.}, constants);
    CHECK((partly.status == solve_status::stagnation && partly.x == std::vector{0.5, -0.5}));
}

TEST_CASE("what a solver cannot take is refused, and x is left as it was", "[solver]") {
    const scl::context& ctx = test::context();
    const auto wide = on_device(sparse<double>({{1, 2}}));
    const auto a = on_device(sparse<double>({{2, 1}, {1, 2}}));
    const auto tiny = on_device(sparse<double>({{1}}));
    const scl::dense_matrix<double> twice(ctx, 2, 2, std::vector<double>{1, 2, 1, 2});
    const scl::null_space in_float(scl::dense_matrix<float>(ctx, 2, 1, std::vector<float>{1, 1}));
    scl::vector<double> x(ctx, {1, 2});
    const solve_options cold{.warm_start = false};
    const auto copy = [](const auto& r, auto& z) { scl::copy(r, z); };
    CHECK_REFUSED(scl::dimension_error, "square", scl::gmres(wide, x.view(0, 1), x));
    CHECK_REFUSED(scl::dimension_error, "x of size 2", scl::lsqr(wide, x, x));
    CHECK_REFUSED(scl::dimension_error, "not 1 and 2", scl::cg(a, x.view(0, 1), x));
    CHECK_REFUSED(scl::dimension_error, "1 and 2", scl::idr(copy, x.view(0, 1), x));
    CHECK_REFUSED(scl::dimension_error, "1 and 2", scl::cg(a, x, x, scl::jacobi(tiny), cold));
    CHECK_REFUSED(scl::dimension_error, "1 and 2", scl::gmres(a, x, x, scl::ilu0(tiny), cold));
    CHECK_REFUSED(scl::dimension_error, "square", scl::gmres(a, x, x, scl::transposed(wide), cold));
    CHECK_REFUSED(scl::invalid_argument, "contexts",
                  scl::cg(copy, scl::vector<double>(scl::context(), 2), x));
    CHECK_REFUSED(scl::invalid_argument, "tolerance", scl::cg(a, x, x, {.tolerance = -1}));
    CHECK_REFUSED(scl::invalid_argument, "tolerance",
                  scl::cg(a, x, x, {.absolute_tolerance = test::poison<double>()}));
    CHECK_REFUSED(scl::invalid_argument, "restart",
                  scl::gmres(a, x, x, {.restart = 0, .warm_start = false}));
    CHECK_REFUSED(scl::invalid_argument, "1 to 16", scl::idr(a, x, x, {.shadow_vectors = 17}));
    CHECK_REFUSED(scl::invalid_argument, "vector 1", scl::null_space(twice));
    CHECK_REFUSED(scl::invalid_argument, "value type", scl::cg(a, x, x, {.null_space = in_float}));
    CHECK_REFUSED(scl::dimension_error, "null space",
                  scl::cg(a, x, x, {.null_space = scl::null_space(twice.view(0, 0, 1, 1))}));
    CHECK(x.to_host() == std::vector{1., 2.});
}
