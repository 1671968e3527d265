// The units of single equations, and of LSQR's unknowns, change neither x nor what "converged" is
// worth.
#include "support/files.hpp"
#include "support/grids.hpp"
#include "support/systems.hpp"

using scl::solve_options;
using test::error_of;
using test::on_device;
using test::solve;

namespace {

/// A matrix behind a callable, so that its rows' norms have to be estimated.
struct hidden {
    const scl::csr_matrix<double>& a;

    void operator()(const scl::vector<double>& x, scl::vector<double>& y) const {
        scl::multiply(a, x, y);
    }
    [[nodiscard]] const scl::context& context() const { return a.context(); }
    [[nodiscard]] std::size_t cols() const { return a.cols(); }
};

struct hidden_pair : hidden {
    std::function<void(const scl::vector<double>&, scl::vector<double>&)> adjoint =
        [&a = a](const auto& y, auto& x) { scl::multiply(scl::adjoint(a), y, x); };
};

void check_right(const test::solution<double>& found, const Eigen::VectorXd& exact) {
    INFO(to_string(found.status) << " after " << found.iterations << " at " << found.residual
                                 << ", scaled " << found.scaled_residual);
    CHECK(found.converged());
    CHECK((found.residual <= 1e-8 && found.scaled_residual <= 4e-8));
    CHECK(error_of(found.x, exact) < 1e-5);
}

/// Without a preconditioner and with two, on the matrix and on a callable.
template <class Solver>
void check_each_way(const Solver& solver, const test::linear_problem& s,
                    const Eigen::VectorXd& exact) {
    const auto a = on_device(s.a);
    check_right(solve(solver, a, s.b), exact);
    check_right(solve(solver, hidden{a}, s.b), exact);
    check_right(solve(solver, a, s.b, scl::jacobi(a)), exact);
    check_right(solve(solver, hidden{a}, s.b, scl::ilu0(a)), exact);
}

/// Diagonally dominant, with a solution of moderate elements.
test::linear_problem model_system(bool is_symmetric, std::size_t seed) {
    test::linear_problem s{
        scl::model_problem<double>("ragged27:5", {.seed = seed, .symmetric_values = is_symmetric}),
        {}};
    s.b = test::random(seed).values<double>(s.a.rows);
    return s;
}

} // namespace

TEST_CASE("penalty rows do not hide the others", "[solver]") {
    const double penalty = GENERATE(1e8, 1e12, 1e30);
    INFO(penalty);
    const test::linear_problem s = test::penalty_grid(60, penalty);
    const Eigen::VectorXd exact = s.solution();
    test::for_each_square_solver([&](const auto& solver) { check_each_way(solver, s, exact); });
    const auto a = on_device(s.a);
    const scl::amg m(a);
    for (const auto& found :
         {solve(scl::cg, scl::optimize(a), s.b, m), solve(scl::refine, a, s.b, m)}) {
        check_right(found, exact);
        CHECK(found.iterations < 100);
    }
    check_right(solve(scl::lsqr, a, s.b), exact);
}

TEST_CASE("penalty rows may hold zeros, and a guess may meet them already", "[solver]") {
    test::linear_problem s = test::penalty_grid(20, 1e30);
    const auto a = on_device(s.a);
    const Eigen::VectorXd exact = s.solution();
    test::for_each_solver([&](const auto& solver) {
        scl::vector x(test::context(), test::to_std<double>(test::eigen(s.b) / 1e30));
        CHECK(solver(a, scl::vector(test::context(), s.b), x).converged());
        CHECK(error_of(x.to_host(), exact) < 1e-5);
    });
    s.b.assign(s.b.size(), 1);
    test::for_each_square_solver(
        [&](const auto& solver) { check_each_way(solver, s, s.solution()); });
}

TEST_CASE("rows of the identity do not hide tiny ones", "[solver]") {
    const test::linear_problem kept = test::reservoir_grid(20, false);
    const test::linear_problem moved = test::reservoir_grid(20, true);
    const Eigen::VectorXd exact = kept.solution();
    test::for_each_general_solver([&](const auto& solver) { check_each_way(solver, kept, exact); });
    test::for_each_square_solver([&](const auto& solver) { check_each_way(solver, moved, exact); });
}

TEST_CASE("apply_dirichlet suits a matrix in any units", "[solver][small]") {
    const double conductivity = GENERATE(1e-9, 1e9);
    const auto which = GENERATE(scl::dirichlet::rows, scl::dirichlet::rows_and_columns);
    INFO(conductivity << (which == scl::dirichlet::rows ? ", rows" : ", rows and columns"));
    const scl::context& ctx = test::context();
    auto rod = test::laplacian<double>(3, 1);
    for (double& value : rod.values) value *= conductivity;
    auto a = on_device(rod);
    scl::vector<double> b(ctx, 3);
    scl::apply_dirichlet(scl::vector<int>(ctx, {0, 2}), scl::vector<double>(ctx, {0, 1}), a, b,
                         which);
    const auto check = [&](const auto& solver) {
        check_right(solve(solver, a, b.to_host()), Eigen::Vector3d(0, 0.5, 1));
        check_right(solve(solver, hidden_pair{{a}}, b.to_host(), solve_options{}),
                    Eigen::Vector3d(0, 0.5, 1));
    };
    test::for_each_general_solver(check);
    check(scl::lsqr);
    if (which == scl::dirichlet::rows) return;
    check(scl::cg);
    check(scl::minres);
}

TEST_CASE("random factors on the rows change neither x nor, by much, the work", "[solver]") {
    const std::size_t seed = GENERATE(1U, 2U, 3U);
    const double decades = GENERATE(1, 3, 30);
    INFO("seed " << seed << ", " << decades << " decades");
    const test::linear_problem plain = model_system(false, seed);
    const Eigen::VectorXd exact = plain.solution();
    const std::vector<double> factors = test::factors_over(decades, plain.b.size(), seed);
    test::linear_problem s = plain;
    s.for_each_entry([&](std::size_t i, std::size_t, double& value) { value *= factors[i]; });
    for (std::size_t i = 0; i < s.b.size(); ++i) s.b[i] *= factors[i];
    const auto a = on_device(s.a);

    const auto check_work = [&](const auto& solver) {
        const auto found = solve(solver, a, s.b);
        check_right(found, exact);
        if (decades > 1)
            CHECK(found.iterations < 2 * solve(solver, on_device(plain.a), plain.b).iterations);
    };
    test::for_each_general_solver([&](const auto& solver) {
        check_each_way(solver, s, exact);
        check_work(solver);
    });
    check_work(scl::lsqr);
    check_right(solve(scl::lsqr, hidden_pair{{a}}, s.b), exact);
    CHECK(a.to_host() == s.a);
}

TEST_CASE("random factors on both sides of a symmetric matrix leave x right", "[solver]") {
    const std::size_t seed = GENERATE(1U, 2U, 3U);
    test::linear_problem s = model_system(true, seed);
    const std::vector<double> factors = test::factors_over(15, s.b.size(), seed);
    const Eigen::VectorXd exact = s.solution().cwiseQuotient(test::eigen(factors));
    s.for_each_entry(
        [&](std::size_t i, std::size_t j, double& value) { value *= factors[i] * factors[j]; });
    for (std::size_t i = 0; i < s.b.size(); ++i) s.b[i] *= factors[i];
    check_each_way(scl::cg, s, exact);
    check_each_way(scl::minres, s, exact);
}

TEMPLATE_TEST_CASE("a penalty may have any size, in each precision", "[solver]", float,
                   test::complex_double) {
    using real = scl::detail::real_of<TestType>;
    constexpr bool is_single = std::same_as<real, float>;
    for (int decades = 4; decades <= (is_single ? 30 : 44); decades += 2) {
        const test::linear_problem s = test::penalty_grid(12, std::pow(10, decades));
        const auto a = scl::cast<TestType>(on_device(s.a));
        const auto b = test::to_std<TestType>(test::eigen(s.b).cast<real>());
        const test::eigen_vector<TestType> exact = s.solution().cast<real>();
        const solve_options options{.tolerance = is_single ? 1e-5 : 1e-8};
        const auto check = [&](const test::solution<TestType>& found) {
            INFO("1e" << decades << ": " << to_string(found.status) << " after "
                      << found.iterations);
            CHECK((found.converged() && found.iterations < 200 &&
                   test::distance(found.x, exact) < 100 * options.tolerance));
        };
        const scl::ic0 factors(a);
        test::for_each_solver([&](const auto& solver) { check(solve(solver, a, b, options)); });
        test::for_each_square_solver([&](const auto& solver) {
            check(solve(solver, a, b, scl::jacobi(a), options));
            check(solve(solver, a, b, factors, options));
        });
    }
}

TEST_CASE("rows at the ends of the range are judged too", "[solver]") {
    for (const auto& [large, small] : {std::pair(1.0, 1e-310), {1e200, 1e-200}}) {
        const auto found =
            solve(scl::gmres, on_device(test::sparse<double>({{large, 0}, {0, small}})),
                  std::vector{large, small});
        CHECK(found.converged() == (error_of(found.x, Eigen::Vector2d(1, 1)) < 1e-5));
    }
}

TEST_CASE("the report has both residuals, for the values that the matrix has now", "[solver]") {
    auto a = on_device(test::sparse<double>({{3, 4}, {0, 5e6}}));
    const scl::vector<double> b(test::context(), {5, 5e6});
    const auto report_on = [&](const auto& matrix) {
        scl::vector<double> x(test::context(), {0, 1});
        return scl::gmres(matrix, b, x, {.max_iterations = 0});
    };
    CHECK(std::abs(report_on(a).residual / 2e-7 - 1) < 1e-12);
    CHECK(std::abs(report_on(a).scaled_residual - 0.2 / std::sqrt(2)) < 1e-12);
    CHECK(report_on(scl::transposed(a)).scaled_residual > 0.8);
    scl::ell_matrix converted(a);
    CHECK(report_on(converted).scaled_residual == report_on(a).scaled_residual);
    a.set_values(std::vector{0., 4., 5e6});
    converted.refresh(a);
    CHECK(report_on(converted).scaled_residual == report_on(a).scaled_residual);
    CHECK(std::abs(report_on(a).scaled_residual - 0.25 / std::hypot(1.25, 1)) < 1e-12);
    CHECK(report_on(scl::transposed(a)).scaled_residual < 1e-5);
}

TEST_CASE("LSQR scales its columns, also those of a callable", "[solver]") {
    const auto tiny = on_device(test::sparse<double>({{1e9, 0}, {0, 1}, {0, 0}}));
    const auto found = solve(scl::lsqr, hidden_pair{{tiny}}, std::vector{1., 1., 1.});
    CHECK((found.converged() && std::abs(1e9 * found.x[0] - 1) < 1e-7 &&
           std::abs(found.x[1] - 1) < 1e-7));

    const std::vector<double> factors = test::factors_over(6, 200, 1);
    test::linear_problem s{
        test::random(5).matrix<double, std::int32_t>(std::vector<std::size_t>(600, 8), 200),
        test::random(6).values<double>(600)};
    const Eigen::MatrixXd plain = test::eigen(s.a);
    s.for_each_entry([&](std::size_t, std::size_t j, double& value) { value *= factors[j]; });
    const auto a = on_device(s.a);
    const auto check = [&](const std::vector<double>& b, const Eigen::VectorXd& exact) {
        for (const auto& each : {solve(scl::lsqr, a, b), solve(scl::lsqr, hidden_pair{{a}}, b)}) {
            INFO(to_string(each.status) << " after " << each.iterations);
            CHECK((each.converged() && each.iterations < 200));
            CHECK(error_of(each.x, exact) < 1e-6);
        }
    };
    check(s.b, test::least_squares<double>(plain, s.b).cwiseQuotient(test::eigen(factors)));
    const Eigen::VectorXd ones = Eigen::VectorXd::Ones(200);
    check(test::to_std<double>(test::eigen(s.a) * ones), ones);
}

TEST_CASE("LSQR keeps the weights of equations that cannot all be met", "[solver]") {
    // Large rows that contradict each other do not hide a small one.
    const auto tall =
        solve(scl::lsqr, on_device(test::sparse<double>({{1e9, 0}, {1e9, 0}, {0, 1}})),
              std::vector{1e9, 3e9, 1.});
    CHECK((tall.converged() && error_of(tall.x, Eigen::Vector2d(2, 1)) < 1e-7));

    // Nor does a heavy row that is met.
    const auto constrained =
        solve(scl::lsqr, on_device(test::sparse<double>({{1e10, 1e10}, {1, 0}, {0, 1}})),
              std::vector{3e10, 1., 2.});
    check_right(constrained, Eigen::Vector2d(1, 2));

    const auto square = solve(scl::lsqr, on_device(test::sparse<double>({{100, 100}, {1, 1}})),
                              std::vector{100., 3.});
    CHECK(!square.converged());
    CHECK(error_of(square.x, Eigen::Vector2d::Constant(10'003. / 10'001 / 2)) < 1e-7);

    const auto wide =
        solve(scl::lsqr, on_device(test::sparse<double>({{1e9, 1e3, 0}, {0, 0, 1e-9}})),
              std::vector{1e9, 1e-9});
    CHECK((wide.converged() && error_of(wide.x, Eigen::Vector3d(1, 1e-6, 1)) < 1e-7));
}

TEST_CASE("a matrix that is harder with its rows scaled is solved as it is", "[data][solver]") {
    const auto a = test::read_gzipped<double>(test::real_matrix_path("Pd"));
    const test::linear_problem s{a, std::vector(a.rows, 1.0)};
    check_right(solve(scl::bicgstab, on_device(a), s.b), s.solution());
}
