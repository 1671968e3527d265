// Multigrid without tuning: odd units and boundary rows, bad meshes, shells, and single precision.
#include "support/multigrid.hpp"

#include <sparsecl/orderings/block_size.hpp>

#include <models/beam.hpp>
#include <models/diffusion.hpp>

using test::checked_iterations;
using test::context;
using test::linear_problem;
using test::on_device;

namespace {

linear_problem grid(int side) {
    return test::transport{side + 1, 1}.by_differences();
}

/// diag(u) A diag(v), with factors from 0.1 to 10 on the sides that are asked for.
linear_problem rescaled(linear_problem s, bool rows, bool columns, bool with_signs) {
    std::vector<double> factors = test::factors_over(2, s.b.size(), 1);
    test::random numbers(2);
    for (double& factor : factors) factor *= with_signs && numbers.below(2) == 0 ? -1 : 1;
    s.for_each_entry([&](std::size_t i, std::size_t j, double& value) {
        value *= (rows ? factors[i] : 1) * (columns ? factors[j] : 1);
    });
    return s;
}

/// Through the front door, with nothing named.
scl::solve_report solved_by_multigrid(const linear_problem& given) {
    scl::vector<double> x(context(), given.b.size());
    scl::solve_report report = scl::solve(on_device(given.a), scl::vector(context(), given.b), x);
    test::check_contains(report.method, "precond=amg");
    CHECK(test::error_of(x.to_host(), given.solution()) < 1e-5);
    return report;
}

} // namespace

TEST_CASE("the units and signs of single unknowns are found", "[amg][small]") {
    const linear_problem given = rescaled(grid(6), true, true, true);
    const auto a = on_device(given.a);
    const scl::amg m(a, {.coarsest_rows = 10});
    CHECK(m.summary().is_rescaled);
    CHECK(checked_iterations(scl::cg, given, m) <= 9);
}

TEST_CASE("rescaled unknowns and equations cost hardly an iteration", "[amg]") {
    const linear_problem plain = grid(70);
    CHECK(!scl::amg(on_device(plain.a)).summary().is_rescaled);
    const std::size_t usual = solved_by_multigrid(plain).iterations;
    for (const bool with_signs : {false, true}) {
        const linear_problem given = rescaled(plain, true, true, with_signs);
        CHECK(solved_by_multigrid(given).iterations <= usual + 3);
        test::check_refresh(scl::amg(on_device(given.a)), on_device(given.a));
    }
    CHECK(solved_by_multigrid(rescaled(plain, true, false, false)).iterations <= usual + 3);
    CHECK(solved_by_multigrid(rescaled(plain, false, true, false)).iterations <= usual + 3);
    const linear_problem mesh = test::transport{60, 1}.by_elements();
    CHECK(solved_by_multigrid(rescaled(mesh, true, true, true)).iterations <=
          solved_by_multigrid(mesh).iterations + 9);
}

TEST_CASE("jumping coefficients may come divided by the diagonal", "[amg]") {
    test::random numbers(4);
    linear_problem plain = test::neumann_grid(
        70, [&] { return std::pow(10, static_cast<double>(numbers.below(50)) / 10); });
    plain.a.values[0] *= 2;
    plain.b = models::noise(plain.a.rows);
    std::vector<double> diagonal;
    plain.for_each_entry([&](std::size_t i, std::size_t j, double value) {
        if (i == j) diagonal.push_back(value);
    });
    const std::size_t usual = solved_by_multigrid(plain).iterations;
    for (const double power : {1.0, 0.5}) {
        linear_problem scaled = plain;
        scaled.for_each_entry([&](std::size_t i, std::size_t j, double& value) {
            value /= std::pow(diagonal[i], power) * std::pow(diagonal[j], 1 - power);
        });
        CHECK(solved_by_multigrid(scaled).iterations <= (power == 1 ? usual : 2 * usual));
    }
}

TEST_CASE("a random walk's levels do not fill in", "[amg]") {
    constexpr int states = 8000;
    test::random numbers(5);
    std::vector<scl::detail::triplet<double, int>> steps;
    for (int k = 0; k < 4 * states; ++k) {
        const auto other = static_cast<int>(numbers.below(states));
        steps.insert(steps.end(), {{k / 4, other, 1}, {other, k / 4, 1}});
    }
    std::vector<double> degrees(states);
    for (const auto& step : steps) ++degrees[static_cast<std::size_t>(step.row)];
    for (auto& step : steps) step.value = -0.999 / degrees[static_cast<std::size_t>(step.row)];
    for (int state = 0; state < states; ++state) steps.push_back({state, state, 1});
    const auto a = on_device(scl::detail::assemble(states, states, steps));
    const scl::amg m(a);
    CHECK(m.summary().chosen.coarsening == scl::amg_coarsening::air);
    CHECK(m.summary().operator_complexity < 3);
    const auto found = test::solve(scl::bicgstab, a, std::vector(states, 1e-3), m);
    CHECK(
        (found.iterations <= 10 && test::error_of(found.x, Eigen::VectorXd::Ones(states)) < 1e-6));
}

TEST_CASE("boundary rows that break the symmetry or the sign do not mislead the choice", "[amg]") {
    const auto is_rim = [](std::size_t i) { return i % 70 % 69 == 0 || i / 70 % 69 == 0; };
    for (const double sign : {1, -1})
        for (const bool keeps_columns : {true, false}) {
            linear_problem given = grid(70);
            given.for_each_entry([&](std::size_t i, std::size_t j, double& value) {
                value *= is_rim(j) && !keeps_columns ? 0 : sign;
                if (is_rim(i)) value = i == j ? 1 : 0;
            });
            const scl::solve_report report = solved_by_multigrid(given);
            CHECK(report.iterations <= (report.method.starts_with("solver=cg") ? 15U : 9U));
        }
    for (const double penalty : {1e8, 1e30})
        CHECK(solved_by_multigrid(test::penalty_grid(60, penalty)).iterations <= 25);
}

TEST_CASE("stretched and graded meshes need no tuning", "[amg]") {
    using test::point;
    const auto iterations = [](const std::function<point(point)>& warp) {
        return solved_by_multigrid(
                   test::transport{.cells = 60, .diffusion = 1, .warp = warp}.by_elements())
            .iterations;
    };
    CHECK(iterations([](point at) { return at; }) <= 14);
    CHECK(iterations([](point at) { return point{at[0], at[1] / 20}; }) <= 35);
    CHECK(iterations([](point at) {
              return point{std::pow(at[0] + 1, 2), std::pow(at[1] + 1, 2)};
          }) <= 30);
}

TEST_CASE("solve finds the block size, also where the zeros of blocks are dropped",
          "[amg][small]") {
    const auto found = [](const scl::csr_matrix<double>& a) {
        return scl::detail::block_size_of(scl::detail::storage_of(a).csr());
    };
    const auto full = [](std::size_t side) {
        return on_device(test::sparse<double>(std::vector(side, std::vector(side, 1.0))));
    };
    const auto line = on_device(test::laplacian<double>(12));
    CHECK(found(line) == 1);
    CHECK(found(on_device(scl::model_problem<double>("box27:6"))) == 1);
    CHECK(found(scl::kronecker(line, full(6))) == 6);
    CHECK(scl::detail::block_size_of(scl::detail::storage_of(scl::kronecker(line, full(8))).csr(),
                                     31) == 8);
    CHECK(found(scl::kronecker(line, on_device(test::laplacian<double>(3)))) == 3);
}

TEST_CASE("a system whose blocks lack entries, with and without symmetry", "[amg][small]") {
    linear_problem given{scl::kronecker(on_device(test::laplacian<double>(14)),
                                        on_device(test::laplacian<double>(3)))
                             .to_host(),
                         models::noise(42)};
    for (const double drift : {1.0, 1.2}) {
        given.for_each_entry([&](std::size_t i, std::size_t j, double& value) {
            value *= i / 3 == j / 3 ? (1 + drift) / 2 : i > j ? drift : 1;
        });
        const scl::amg m(on_device(given.a), {.block_size = 3, .coarsest_rows = 20});
        CHECK(checked_iterations(scl::bicgstab, given, m) <= 13);
    }
}

TEST_CASE("coordinates give a beam its modes through the front door", "[amg]") {
    for (const auto& [poisson_ratio, most] : {std::pair(0.3, 22U), {0.49, 60U}}) {
        const models::beam beam{16, 4, poisson_ratio};
        const auto a = beam.stiffness(context());
        const scl::dense_matrix coordinates(context(), beam.coordinates());
        const scl::linear_solver s(a, scl::problem_data<double>{.coordinates = &coordinates});
        CHECK(s.method() == "solver=cg precond=amg precond.block=3");
        CHECK(scl::linear_solver(a).method() == s.method());
        scl::vector<double> x(context(), a.rows());
        CHECK(s.solve(scl::vector(context(), beam.own_weight()), x).iterations <= most);
        CHECK(test::error_of(x.to_host(), test::solve_by_lu(
                                              a.to_host(), test::eigen(beam.own_weight()))) < 1e-6);
    }
}

TEST_CASE("a rigid motion turns the nodes of a shell or a frame with it", "[amg]") {
    const std::vector<double> places{0, 0, 0, 1, 2, 4};
    const Eigen::MatrixXd modes = test::eigen(
        scl::rigid_body_modes(scl::dense_matrix<double>(context(), 2, 3, places), 6).to_host());
    REQUIRE((modes.rows() == 12 && modes.cols() == 6));
    CHECK(modes.topRows(6).cwiseAbs().rowwise().sum() == Eigen::VectorXd::Ones(6));
    for (Eigen::Index k = 0; k < 6; ++k) { // u(1) = u(0) + angles x (1, 2, 4)
        const Eigen::Vector3d w = modes.col(k).segment(3, 3);
        const Eigen::Vector3d turned(4 * w[1] - 2 * w[2], w[2] - 4 * w[0], 2 * w[0] - w[1]);
        CHECK(modes.col(k).segment(6, 3) == modes.col(k).head(3) + turned);
        CHECK(modes.col(k).tail(3) == w);
    }
    const scl::dense_matrix<double> in_plane(context(), 2, 2, std::vector<double>{0, 0, 1, 2});
    CHECK(scl::rigid_body_modes(in_plane, 3).to_host().values ==
          std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, -2, 0, 1, 1, 0, 0, 1});
}

TEST_CASE("coordinates give a space frame its modes, which it needs", "[amg]") {
    // A lattice of 40 x 4 x 4 nodes, held at one end. A bar d from node i to j has the energy
    // |u(j) - u(i) + d x (angles(i) + angles(j)) / 2|^2 + |angles(j) - angles(i)|^2 / 10.
    constexpr int nodes = 640;
    const std::array<int, 3> steps{16, 4, 1};
    const std::array<int, 3> sides{40, 4, 4};
    std::vector<double> places;
    constexpr int held = 6 * 16;
    std::vector<scl::detail::triplet<double, int>> entries;
    entries.reserve(held);
    for (int unknown = 0; unknown < held; ++unknown) entries.push_back({unknown, unknown, 10});
    for (int node = 0; node < nodes; ++node)
        for (const int axis : {0, 1, 2}) {
            const int step = steps.at(static_cast<std::size_t>(axis));
            places.push_back(node / step % sides.at(static_cast<std::size_t>(axis)));
            if (places.back() == 0) continue;
            Eigen::MatrixXd strains = Eigen::MatrixXd::Zero(6, 12);
            for (int k = 0; k < 6; ++k)
                strains(k, k) = -(strains(k, k + 6) = k < 3 ? 1 : std::sqrt(0.1));
            for (const int angles : {3, 9}) {
                strains((axis + 1) % 3, angles + (axis + 2) % 3) = -0.5;
                strains((axis + 2) % 3, angles + (axis + 1) % 3) = 0.5;
            }
            const Eigen::MatrixXd stiffness = strains.transpose() * strains;
            const auto unknown = [&](int k) { return 6 * (k < 6 ? node - step : node) + k % 6; };
            for (int k = 0; k < 144; ++k)
                entries.push_back({unknown(k / 12), unknown(k % 12), stiffness(k / 12, k % 12)});
        }
    const std::size_t rows = 2 * places.size();
    const linear_problem given{scl::detail::assemble(rows, rows, entries), models::noise(rows)};
    const scl::dense_matrix<double> coordinates(context(), nodes, 3, places);
    const scl::linear_solver s(on_device(given.a),
                               scl::problem_data<double>{.coordinates = &coordinates});
    scl::vector<double> x(context(), rows);
    const scl::solve_report report = s.solve(scl::vector(context(), given.b), x);
    CHECK(report.method == "solver=cg precond=amg precond.block=6");
    CHECK(test::error_of(x.to_host(), given.solution()) < 1e-6);
    CHECK(report.iterations <= 20);
    CHECK(2 * report.iterations <
          checked_iterations(scl::cg, given, scl::amg(on_device(given.a), {.block_size = 6})));
}

TEST_CASE("a cycle in single precision takes matrices and vectors of any size", "[amg][small]") {
    const linear_problem plain = grid(6);
    const scl::amg_options options{.coarsest_rows = 10, .precision = scl::amg_precision::single};
    const Eigen::VectorXd exact =
        test::eigen(test::applied(scl::amg(on_device(plain.a), {.coarsest_rows = 10}), plain.b));
    linear_problem huge = plain;
    for (double& value : huge.a.values) value *= 1e150;
    const scl::amg m(on_device(huge.a), options);
    CHECK(m.summary().chosen.precision == scl::amg_precision::single);
    for (const double size : {1e-120, 1e300}) {
        const Eigen::VectorXd z =
            test::eigen(test::applied(m, std::vector(36, size))) * (1e150 / size);
        CHECK((z - exact).norm() < 1e-5 * exact.norm());
    }
    CHECK(test::applied(m, std::vector(36, 0.0)) == std::vector(36, 0.0));
}

TEST_CASE("a large hierarchy is in single precision only while that is safe", "[amg]") {
    auto host = scl::model_problem<double>("poisson3d:54");
    const auto a = on_device(host);
    const std::vector<double> b(a.rows(), 1);
    scl::amg m(a);
    const scl::amg full(a, {.precision = scl::amg_precision::full});
    const auto precision = [&] { return m.summary().chosen.precision; };
    CHECK(precision() == scl::amg_precision::single);
    const auto check_as_full = [&](const auto& solver, const auto& rounding,
                                   std::size_t times = 1) {
        const auto exact = test::solve(solver, a, b, full);
        const auto found = test::solve(solver, a, b, rounding);
        CHECK((found.converged() && found.iterations <= times * exact.iterations + 1));
        CHECK(test::distance(found.x, test::eigen(exact.x).eval()) < 1e-7);
    };
    check_as_full(scl::cg, m);
    check_as_full(scl::minres, m);
    check_as_full(scl::gmres, m);
    // Behind a callable, GMRES finds out after its first cycle.
    check_as_full(
        scl::gmres, [&](const auto& r, auto& z) { m(r, z); }, 2);

    // Nearly singular, and then with a diagonal that is too wide.
    const auto leak = [](std::size_t) { return 1e-11; };
    m.refresh(on_device(models::network(
                            host, [](auto, auto) { return 1.0; }, leak)
                            .a));
    CHECK(precision() == scl::amg_precision::full);
    m.refresh(a);
    CHECK(precision() == scl::amg_precision::single);
    host.values[0] = 1e30;
    m.refresh(on_device(host));
    CHECK(precision() == scl::amg_precision::full);
}
