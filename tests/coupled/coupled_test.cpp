// The preconditioners for reservoirs, saddle points and edge elements.
#include "support/multigrid.hpp"

#include <models/cavity.hpp>
#include <models/vortex.hpp>
#include <models/waterflood.hpp>

using test::check_refresh;
using test::checked_iterations;
using test::context;
using test::linear_problem;
using test::on_device;

namespace {

linear_problem with_noise(const scl::csr_matrix<double>& a) {
    return {a.to_host(), models::noise(a.rows())};
}

/// One pressure is left out, so that a direct solve can judge x.
linear_problem pinned(const models::vortex& flow) {
    const std::size_t n = flow.force.size() - 1;
    return {scl::submatrix(flow.matrix(context()), 0, 0, n, n).to_host(),
            {flow.force.begin(), flow.force.end() - 1}};
}

/// Returns the report of the front door, after checking its x.
scl::solve_report through_settings(const linear_problem& given, const scl::settings& settings,
                                   const scl::problem_data<double>& data = {}) {
    scl::vector<double> x(context(), given.b.size());
    scl::solve_report report = scl::linear_solver(on_device(given.a), data, settings)
                                   .solve(scl::vector(context(), given.b), x);
    CHECK(test::error_of(x.to_host(), given.solution()) < 1e-5);
    return report;
}

} // namespace

TEST_CASE("the coupled preconditioners solve tiny systems", "[amg][small]") {
    const linear_problem cells = with_noise(models::waterflood(context(), 3, 2));
    CHECK(checked_iterations(scl::bicgstab, cells, scl::cpr(on_device(cells.a), 2)) <= 8);

    const models::vortex flow(3);
    const auto mass = scl::identity_matrix<double>(context(), flow.pressures - 1);
    CHECK(through_settings(pinned(flow), {}, {.mass = &mass}).iterations <= 12);

    CHECK(scl::detail::first_zero_on_diagonal(scl::detail::storage_of(flow.matrix(context()))) ==
          flow.velocities);

    const models::cavity box(2, 1);
    const auto a = box.matrix(context());
    const scl::ams m(a, box.gradient(context()), scl::dense_matrix(context(), box.nodes));
    CHECK(checked_iterations(scl::cg, with_noise(a), m) <= 4);
}

TEMPLATE_LIST_TEST_CASE("CPR and AMS take every floating type", "[amg]", test::coupled_values) {
    const auto check = [](const scl::csr_matrix<double>& real, const auto& make) {
        auto a = scl::cast<TestType>(real);
        const auto turn = test::number<TestType>(3, 4);
        scl::scale_rows(scl::vector(context(), std::vector(a.rows(), turn)), a);
        const std::vector<TestType> b = test::random(1).values<TestType>(a.rows());
        const auto found =
            test::solve(scl::bicgstab, a, b, make(a), scl::solve_options{.tolerance = 1e-4});
        CHECK((found.converged() && found.iterations <= 6));
        const test::eigen_vector<TestType> exact =
            test::inverse(test::eigen(a.to_host())) * test::eigen(b);
        CHECK(test::distance(found.x, exact) < 1e-2);
    };
    check(models::waterflood(context(), 8, 2), [](const auto& a) { return scl::cpr(a, 2); });
    const models::cavity box(4, 30);
    const std::vector<TestType> places(box.nodes.values.begin(), box.nodes.values.end());
    check(box.matrix(context()), [&](const auto& a) {
        return scl::ams(a, scl::cast<TestType>(box.gradient(context())),
                        scl::dense_matrix<TestType>(context(), box.nodes.rows, 3, places));
    });
}

TEST_CASE("CPR needs a fraction of ILU's iterations, wherever the pressure is", "[amg]") {
    const auto a = models::waterflood(context(), 20, 3);
    const linear_problem given = with_noise(a);
    const std::size_t usual = checked_iterations(scl::bicgstab, given, scl::cpr(a, 2));
    CHECK(3 * usual < checked_iterations(scl::bicgstab, given, scl::ilu0(a)));
    check_refresh(scl::cpr(a, 2), a);
    CHECK(through_settings(given, "precond=cpr").iterations == usual);
    CHECK(through_settings(given,
                           "precond=cpr precond.pressure=amg precond.pressure.coarsening=air "
                           "precond.second-stage=iluk")
              .iterations <= usual);

    const auto exchange = scl::kronecker(scl::identity_matrix<double>(context(), a.rows() / 2),
                                         on_device(test::sparse<double>({{0, 1}, {1, 0}})));
    const linear_problem saturation_first{scl::multiply(a, exchange).to_host(), given.b};
    CHECK(through_settings(saturation_first, "precond=cpr precond.pressure-index=1").iterations <=
          usual + 1);
}

TEST_CASE("schur follows the wind by its commutator, and takes a mass matrix of any scale",
          "[amg]") {
    for (const double wind : {0, 40}) {
        const models::vortex flow(24, wind);
        const linear_problem given = pinned(flow);
        const auto a = on_device(given.a);
        const scl::schur m(a, flow.velocities);
        CHECK(checked_iterations(scl::gmres, given, m) <= 30);
        check_refresh(m, a);
        CHECK(through_settings(given, "precond=schur").method ==
              "solver=fgmres restart=100 precond=schur");
    }
    const models::vortex flow(24);
    const linear_problem given = pinned(flow);
    const auto a = on_device(given.a);
    for (const double scale : {1e-9, 1.0}) {
        const auto mass =
            scl::diagonal_matrix(scl::vector(context(), std::vector(flow.pressures - 1, scale)));
        CHECK(checked_iterations(scl::gmres, given, scl::schur(a, flow.velocities, mass)) <= 40);
        check_refresh(scl::schur(a, flow.velocities, mass), a);
    }
    CHECK(through_settings(given, "precond=schur precond.velocity=cg precond.velocity.precond=amg "
                                  "precond.pressure=ilut")
              .method.starts_with("solver=fgmres"));
}

TEST_CASE("schur's factor for a mass matrix may be complex", "[amg]") {
    using namespace std::complex_literals;
    // With a diagonal F and one pressure, S is exact, and M^-1 ends in its inverse.
    scl::host_csr<std::complex<double>> host{
        3, 3, {0, 2, 4, 6}, {0, 2, 1, 2, 0, 1}, {2i, 1, 4i, 1, 1, 1}};
    const auto mass = scl::identity_matrix<std::complex<double>>(context(), 1);
    CHECK(std::abs(test::as_matrix(scl::schur(on_device(host), 2, mass))(2, 2) - 1.0 / 0.75i) <
          1e-14);
}

TEST_CASE("AMS is symmetric, and its iterations hardly depend on the size or on sigma", "[amg]") {
    for (const auto& [cells, sigma] : {std::pair(4, 1.0), {8, 1e-4}, {8, 1e4}}) {
        const models::cavity box(cells, sigma);
        const auto a = box.matrix(context());
        const auto gradient = box.gradient(context());
        const scl::dense_matrix nodes(context(), box.nodes);
        const scl::solve_report report =
            through_settings(with_noise(a), {}, {.coordinates = &nodes, .gradient = &gradient});
        CHECK((report.method == "solver=cg precond=ams" && report.iterations <= 10));
        if (cells != 4) continue;
        const scl::ams m(a, gradient, nodes);
        const Eigen::MatrixXd all = test::as_matrix(m);
        CHECK((all - all.transpose()).norm() < 1e-10 * all.norm());
        check_refresh(m, a);
    }

    // Without conductivity, x is known only up to a gradient, which A does not see.
    const models::cavity empty(8, 0);
    const auto a = empty.matrix(context());
    const auto found = test::solve(
        scl::cg, a, empty.force,
        scl::ams(a, empty.gradient(context()), scl::dense_matrix(context(), empty.nodes)));
    CHECK((found.converged() && found.iterations <= 10));
}

TEST_CASE("what the coupled preconditioners cannot take is refused", "[amg]") {
    const auto a = on_device(test::laplacian<double>(6));
    CHECK_REFUSED(scl::dimension_error, "4 does not", scl::cpr(a, 4));
    CHECK_REFUSED(scl::invalid_argument, "one sweep", scl::cpr(a, 2, {.sweeps = 0}));
    CHECK_REFUSED(scl::invalid_argument, "index 2", scl::cpr(a, 2, {.pressure_index = 2}));
    CHECK_REFUSED(scl::pivot_error, "row 0",
                  scl::cpr(on_device(test::sparse<double>({{1, 1}, {1, 1}})), 2));
    CHECK_REFUSED(scl::invalid_argument, "found no blocks",
                  scl::linear_solver(on_device(test::laplacian<double>(7)), "precond=cpr"));
    CHECK_REFUSED(scl::dimension_error, "6 of 6", scl::schur(a, 6));
    CHECK_REFUSED(scl::dimension_error, "2 pressures", scl::schur(a, 4, a));
    CHECK_REFUSED(scl::invalid_argument, "precond.split", scl::linear_solver(a, "precond=schur"));
    CHECK_REFUSED(scl::invalid_argument, "gradient", scl::linear_solver(a, "precond=ams"));
    CHECK_REFUSED(scl::invalid_argument, "not for ilu0",
                  scl::linear_solver(a, scl::problem_data<double>{.mass = &a}, "precond=ilu0"));
    const scl::dense_matrix<double> nodes(context(), 6, 3);
    CHECK_REFUSED(scl::invalid_argument, "row 0 of the gradient", scl::ams(a, a, nodes));
    CHECK_REFUSED(scl::dimension_error, "6 nodes",
                  scl::ams(a, a, scl::dense_matrix<double>(context(), 5, 3)));
    CHECK_REFUSED(scl::dimension_error, "6 edges",
                  scl::ams(a, scl::identity_matrix<double>(context(), 5), nodes));
}
