// Multigrid on matrices that are not symmetric, and classical coarsening.
#include "support/multigrid.hpp"

using scl::amg_coarsening;
using test::checked_iterations;
using test::on_device;
using test::point;

TEMPLATE_LIST_TEST_CASE("each coarsening solves a small unsymmetric system, and refreshes",
                        "[amg][small]", test::solver_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    const auto real = test::transport{7, 0.05, test::circling_wind}.by_elements().a;
    scl::host_csr<value, index> host{real.rows,
                                     real.cols,
                                     {real.row_offsets.begin(), real.row_offsets.end()},
                                     {real.columns.begin(), real.columns.end()},
                                     {}};
    for (const double entry : real.values)
        host.values.push_back(test::number<value>(3, 4) *
                              static_cast<scl::detail::real_of<value>>(entry));
    const auto a = on_device(host);
    const std::vector<value> b = test::random(1).values<value>(host.rows);
    const test::eigen_vector<value> exact = test::inverse(test::eigen(host)) * test::eigen(b);
    for (const auto coarsening : {amg_coarsening::aggregation, amg_coarsening::air}) {
        const scl::amg m(a, {.coarsest_rows = 20, .coarsening = coarsening});
        CHECK(m.summary().levels.size() == 2);
        const auto found =
            test::solve(scl::bicgstab, a, b, m, scl::solve_options{.tolerance = 1e-4});
        CHECK((found.iterations <= 6 && test::distance(found.x, exact) < 1e-3));
        if (coarsening == amg_coarsening::air) test::check_refresh(m, a);
    }
}

TEST_CASE("transport converges at any Peclet number, with any wind", "[amg]") {
    const std::vector<std::function<point(point)>> winds{test::circling_wind,
                                                         [](point) {
                                                             return point{1, 0};
                                                         },
                                                         [](point) {
                                                             return point{-0.6, 0.8};
                                                         },
                                                         [](point at) {
                                                             return point{at[0], -at[1]};
                                                         },
                                                         [](point at) {
                                                             return point{std::sin(5 * at[1]), 0.3};
                                                         }};
    for (std::size_t k = 0; k < winds.size(); ++k)
        for (const double diffusion : {1.0, 1e-2, 1e-4, 1e-8}) {
            INFO("wind " << k << ", diffusion " << diffusion);
            const test::transport flow{48, diffusion, winds[k]};
            for (const test::linear_problem& given : {flow.by_elements(), flow.by_differences()})
                CHECK(checked_iterations(scl::bicgstab, given, scl::amg(on_device(given.a))) <= 45);
        }
}

TEST_CASE("the coarsening and the smoother follow the matrix, and can be named", "[amg]") {
    const auto chosen = [](const test::linear_problem& given) {
        return scl::amg(on_device(given.a)).summary().chosen;
    };
    const test::transport still{48, 1};
    const test::transport windy{48, 1e-4, test::circling_wind};
    CHECK(chosen(still.by_differences()).smoother == scl::amg_smoother::chebyshev);
    CHECK(chosen(still.by_elements()).smoother == scl::amg_smoother::fsai);
    CHECK(chosen(windy.by_differences()).smoother == scl::amg_smoother::jacobi);
    CHECK(chosen(windy.by_differences()).coarsening == amg_coarsening::aggregation);
    CHECK(chosen(windy.by_elements()).coarsening == amg_coarsening::air);

    const test::linear_problem given = still.by_differences();
    const auto a = on_device(given.a);
    const scl::amg classical(a, {.coarsening = amg_coarsening::classical});
    CHECK(checked_iterations(scl::cg, given, classical) <= 10);
    test::check_contains(to_string(classical.summary()), "coarsening classical");
    CHECK(checked_iterations(scl::gmres, given, scl::amg(a, {.coarsening = amg_coarsening::air})) <=
          15);
    test::check_refresh(classical, a);
}

TEST_CASE("on a line, AIR leaves next to no error", "[amg]") {
    // There the restriction is ideal, so the coarse points get their exact values.
    const auto host = test::laplacian<double>(41);
    const auto a = on_device(host);
    const scl::amg m(a, {.coarsest_rows = 40, .coarsening = amg_coarsening::air});
    const scl::amg_summary summary = m.summary();
    REQUIRE(summary.levels.size() == 2);
    CHECK((summary.levels[1].rows >= 13 && summary.levels[1].rows <= 21));
    const Eigen::MatrixXd left =
        Eigen::MatrixXd::Identity(41, 41) - test::as_matrix(m) * test::eigen(host);
    CHECK((left * left).norm() < 0.1);
}

TEST_CASE("the smoother that is chosen magnifies no error", "[amg][small]") {
    // No weight makes Jacobi's iteration converge here: the eigenvalues lie on both sides of 0.
    auto host = test::laplacian<double>(30);
    for (double& value : host.values) value = value > 0 ? 0.5 : value;
    host.values[1] = -0.9;
    const scl::amg m(on_device(host), {.coarsest_rows = 0, .max_levels = 1});
    std::vector<double> error = test::random(1).values<double>(30);
    const double at_first = test::eigen(error).norm();
    for (int step = 0; step < 12; ++step) {
        const Eigen::VectorXd residual = test::eigen(host) * test::eigen(error);
        error = test::to_std<double>(test::eigen(error) -
                                     test::eigen(test::applied(m, test::to_std<double>(residual))));
    }
    CHECK(test::eigen(error).norm() < at_first / 2);
}

namespace {

/// A chain, whose nodes hang in turn on two hubs that are tied to each other.
test::linear_problem with_hubs(int n) {
    std::vector<scl::detail::triplet<double, int>> entries;
    const auto connect = [&](int i, int j, double c) {
        entries.insert(entries.end(), {{i, i, c}, {j, j, c}, {i, j, -c}, {j, i, -c}});
    };
    connect(n - 2, n - 1, 2);
    for (int i = 0; i < n - 2; ++i) {
        connect(i, n - 1 - i % 2, 1);
        if (i != 0) connect(i, i - 1, 1);
        entries.push_back({i, i, 0.01});
    }
    const auto rows = static_cast<std::size_t>(n);
    return {scl::detail::assemble(rows, rows, entries), test::random(1).values<double>(rows)};
}

} // namespace

TEST_CASE("beside a hub, a sample tells whether smoothing would fill the next level",
          "[amg][small]") {
    const scl::amg m(on_device(with_hubs(1040).a), {.coarsest_rows = 0, .max_levels = 2});
    CHECK(m.summary().operator_complexity < 1.5);
}

TEST_CASE("hubs fill no level, whatever the coarsening", "[amg]") {
    const test::linear_problem given = with_hubs(6000);
    for (const scl::amg_options& options :
         {scl::amg_options{.coarsening = amg_coarsening::classical},
          {.coarsening = amg_coarsening::air},
          {.block_size = 2}}) {
        const scl::amg m(on_device(given.a), options);
        CHECK(m.summary().operator_complexity < 4);
        CHECK(checked_iterations(scl::bicgstab, given, m) <= 15);
    }
}
