#include "support/multigrid.hpp"

#include <models/beam.hpp>
#include <models/diffusion.hpp>

using scl::amg_options;
using test::applied;
using test::as_matrix;
using test::complex_double;
using test::eigen;
using test::on_device;
using test::solve;

namespace {

/// The true residual is checked on the host.
template <class Value, class Index, class M>
std::size_t cg_iterations(const scl::host_csr<Value, Index>& a, const std::vector<Value>& b,
                          const M& m, double tolerance = 1e-8) {
    const auto found =
        solve(scl::cg, on_device(a), b, m, scl::solve_options{.tolerance = tolerance});
    CHECK(test::relative_residual(a, b, found.x) < 1.1 * tolerance);
    return found.iterations;
}

std::size_t iterations(const models::system& given, const amg_options& options = {}) {
    return cg_iterations(given.a, given.b, scl::amg(on_device(given.a), options));
}

models::system model(const char* name) {
    auto a = scl::model_problem<double>(name);
    std::vector<double> b = models::noise(a.rows);
    return {std::move(a), std::move(b)};
}

} // namespace

TEMPLATE_LIST_TEST_CASE("AMG sets up, refreshes and preconditions", "[amg][small]",
                        test::solver_types) {
    using value = typename TestType::value;
    const auto host = scl::model_problem<value, typename TestType::index>("poisson2d:6");
    const auto a = on_device(host);
    scl::amg m(a, {.coarsest_rows = 10});
    m.refresh(a);
    CHECK(m.summary().levels.size() == 2);
    CHECK(cg_iterations(host, test::random(1).values<value>(host.rows), m, 1e-4) <= 5);
}

TEST_CASE("iterations hardly grow with the grid, and the summary adds up", "[amg]") {
    const models::system fine = model("poisson3d:32");
    const scl::amg m(on_device(fine.a));
    CHECK(cg_iterations(fine.a, fine.b, m) <= iterations(model("poisson3d:12")) + 2);
    CHECK(cg_iterations(fine.a, fine.b, m) <= 12);

    const scl::amg_summary summary = m.summary();
    double entries = 0;
    for (const auto& level : summary.levels) entries += static_cast<double>(level.entries);
    CHECK((summary.levels[0].rows == fine.a.rows && summary.levels.back().rows <= 100));
    CHECK(std::abs(summary.operator_complexity - entries / static_cast<double>(fine.a.nnz())) <
          1e-12);
    CHECK((summary.operator_complexity < 1.7 && summary.grid_complexity < 1.2));
    test::check_contains(to_string(summary), "level 0: 32768 rows, 223232 entries\n");
    test::check_contains(to_string(summary), "operator complexity 1.4");
}

TEST_CASE("jumps, anisotropy, and singular Laplacians of many parts", "[amg]") {
    CHECK(iterations(models::jumps(20)) <= 20);
    CHECK(iterations(models::anisotropic(20, 1)) <= 15);
    CHECK(iterations(models::anisotropic(20, 2)) <= 15);
    CHECK(iterations(models::graph_laplacian("mesh3d:8000")) <= 15);
    CHECK(iterations(models::graph_laplacian("road:8000")) <= 20);
}

TEST_CASE("every cycle is Hermitian and definite, and no worse than its smoother", "[amg]") {
    using enum scl::amg_smoother;
    const auto a = test::hermitian<complex_double>("road:90");
    const test::eigen_matrix<complex_double> dense = eigen(a);

    const auto spectrum = [&](const amg_options& options) {
        const test::eigen_matrix<complex_double> m = as_matrix(scl::amg(on_device(a), options));
        CHECK((m - m.adjoint()).norm() < 1e-12 * m.norm());
        return test::eigenvalues_of_product(m, dense);
    };
    for (const auto smoother : {chebyshev, jacobi, gauss_seidel, ilu0, fsai}) {
        const double alone =
            spectrum({.smoother = smoother, .coarsest_rows = 0, .max_levels = 1}).minCoeff();
        for (const auto cycle : {scl::amg_cycle::v, scl::amg_cycle::w}) {
            const auto all = spectrum({.cycle = cycle, .smoother = smoother, .coarsest_rows = 4});
            CHECK((alone > 0 && all.minCoeff() > alone && all.maxCoeff() < 1 + 1e-9));
        }
    }
}

TEST_CASE("what each option buys", "[amg]") {
    using scl::amg_aggregation;
    const models::system given = model("poisson2d:80");
    const std::size_t usual = iterations(given);
    const std::size_t plain = iterations(given, {.aggregation = amg_aggregation::plain});
    CHECK((usual < plain && plain < 30));
    CHECK(iterations(given, {.aggregation = amg_aggregation::plain, .cycle = scl::amg_cycle::w}) <
          plain);
    CHECK(iterations(given, {.sweeps = 1}) > usual);
    CHECK(iterations(given, {.sweeps = 4}) < usual);
    CHECK(iterations(given, {.smoother = scl::amg_smoother::jacobi}) > usual);
    CHECK(iterations(given, {.max_levels = 2}) > usual);
    CHECK(iterations(model("poisson2d:10")) == 1);

    // On its own, its first cycle raises this residual.
    const auto a = on_device(given.a);
    const auto alone = solve(scl::refine, a, std::vector(a.rows(), 1.0), scl::amg(a),
                             scl::solve_options{.record_history = true});
    CHECK((alone.converged() && alone.history[1] > 1));
}

TEST_CASE("rigid-body modes are null vectors, and they make a beam easy", "[amg]") {
    const scl::context& ctx = test::context();
    const models::beam beam{32, 4};
    const auto a = beam.stiffness(ctx);
    const auto modes = scl::rigid_body_modes(scl::dense_matrix(ctx, beam.coordinates()));
    const test::eigen_matrix<double> forces = eigen(a.to_host()) * eigen(modes.to_host());
    CHECK(forces.bottomRows(forces.rows() - 75).norm() < 1e-12); // but for the 25 nodes at the wall
    const test::wide_matrix columns = eigen(modes.to_host()).cast<complex_double>();
    const Eigen::VectorXd gram = test::eigenvalues_of_product(
        columns.adjoint().lazyProduct(columns), test::wide_matrix::Identity(6, 6));
    CHECK(gram[0] > 1e-10 * gram[5]); // they are independent

    const auto with = [&](const auto& m) {
        return cg_iterations(a.to_host(), beam.own_weight(), m);
    };
    const std::size_t informed = with(scl::amg(a, modes, {.block_size = 3}));
    CHECK(informed <= 22);
    CHECK(with(scl::amg(a, {.block_size = 3})) > 3 * informed / 2);
}

TEST_CASE("near-null vectors in a plane, with more of them than an aggregate can hold",
          "[amg][small]") {
    const scl::context& ctx = test::context();
    const scl::dense_matrix<double> places(ctx, 2, 2, std::vector<double>{5, 7, 1, 4},
                                           scl::layout::column_major);
    CHECK(scl::rigid_body_modes(places).to_host().values ==
          std::vector<double>{1, 0, 0, 0, 1, 0, 1, 0, -3, 0, 1, 2});

    const auto a = scl::kronecker(on_device(test::laplacian<double>(24)),
                                  scl::identity_matrix<double>(ctx, 2));
    std::vector<double> vectors;
    for (int row = 0; row < 48; ++row)
        vectors.insert(vectors.end(), {1, row % 2 * 1.0, 2}); // the last repeats
    const scl::amg m(a, scl::dense_matrix<double>(ctx, 48, 3, vectors),
                     {.block_size = 2, .coarsest_rows = 12});
    CHECK(m.summary().levels.size() == 3);
    CHECK(cg_iterations(a.to_host(), test::random(1).values<double>(48), m) <= 12);
}

TEST_CASE("a complex near-null vector undoes a change of phases", "[amg]") {
    const auto plain = scl::model_problem<complex_double>("poisson2d:40");
    std::vector<complex_double> phases;
    for (const double angle : models::noise(plain.rows))
        phases.push_back(std::polar(1.0, 3 * angle));
    auto a = on_device(plain);
    const scl::vector turns(a.context(), phases);
    scl::scale_rows(turns, a);
    scl::scale_columns(
        scl::vector(a.context(), test::to_std<complex_double>(eigen(phases).conjugate())), a);
    const scl::amg m(a, scl::dense_matrix<complex_double>(a.context(), a.rows(), 1, phases));
    CHECK(cg_iterations(a.to_host(), phases, m) <= 14);
}

TEST_CASE("fixed rows, nothing to aggregate, no rows, and a graph without locality", "[amg]") {
    const scl::context& ctx = test::context();
    auto stiff = model("poisson2d:40");
    for (double& value : stiff.a.values) value *= 1e9;
    std::vector<std::int32_t> fixed;
    for (int row = 0; row < 1600; row += 40) fixed.insert(fixed.end(), {row, row / 40});
    for (const auto which : {scl::dirichlet::rows_and_columns, scl::dirichlet::rows}) {
        auto a = on_device(stiff.a);
        scl::vector b(ctx, stiff.b);
        scl::apply_dirichlet(scl::vector(ctx, fixed), scl::vector<double>(ctx, fixed.size()), a, b,
                             which);
        const auto found = solve(scl::gmres, a, b.to_host(), scl::amg(a));
        CHECK((found.converged() && found.iterations <= 14));
    }

    const auto identity = scl::identity_matrix<double>(ctx, 500);
    CHECK(cg_iterations(identity.to_host(), models::noise(500), scl::amg(identity)) == 1);
    const scl::amg none(on_device(scl::host_csr<double>{}));
    CHECK(
        (applied(none, std::vector<double>{}).empty() && none.summary().operator_complexity == 1));

    const auto network = on_device(scl::model_problem<double>("circuit:20000"));
    const scl::amg m(network);
    CHECK(m.summary().operator_complexity < 2.5);
    CHECK(solve(scl::bicgstab, network, models::noise(20000), m).converged());
}

TEST_CASE("the sign and the units of A do not matter, and float serves a double solve", "[amg]") {
    const models::system given = model("poisson2d:40");
    const std::size_t usual = iterations(given);
    for (const double factor : {-1.0, 0x1p600, 0x1p-600}) {
        models::system scaled = given;
        for (double& value : scaled.a.values) value *= factor;
        CHECK(iterations(scaled) == usual);
    }
    CHECK(cg_iterations(given.a, given.b, scl::amg(scl::cast<float>(on_device(given.a)))) <=
          usual + 1);
    const models::system singular = models::graph_laplacian("poisson2d:40");
    CHECK(cg_iterations(singular.a, singular.b,
                        scl::amg(scl::cast<float>(on_device(singular.a)))) <= usual + 4);
}

TEST_CASE("a refresh keeps the levels, follows the values, and leaves copies alone", "[amg]") {
    const models::system first = model("ragged27:12");
    auto a = on_device(first.a);
    scl::amg m(scl::optimize(a));
    const scl::amg copy = m;
    const std::vector<double> before = applied(m, first.b);
    CHECK(applied(scl::amg(a), first.b) == before);

    scl::scale_rows(scl::vector(a.context(), std::vector(a.rows(), 4.0)), a);
    CHECK(applied(m, first.b) == before);
    m.refresh(a);
    CHECK(test::distance<double>(applied(m, first.b), eigen(before) / 4) < 1e-14);
    CHECK(applied(copy, first.b) == before);

    const auto other = scl::model_problem<double>("ragged27:12");
    const models::system changed = models::network(
        other, [](std::size_t i, std::size_t j) { return 1.0 + static_cast<double>((i + j) % 7); },
        [](std::size_t) { return 1e-3; });
    m.refresh(on_device(changed.a));
    CHECK(to_string(m.summary()) == to_string(copy.summary()));
    CHECK(cg_iterations(changed.a, changed.b, m) <= iterations(changed) + 2);
}

TEST_CASE("time steps soon allocate nothing", "[amg]") {
    const scl::context ctx;
    const scl::csr_matrix a(ctx, scl::model_problem<double>("poisson3d:40"));
    const scl::vector b(ctx, models::noise(a.rows()));
    scl::vector<double> x(ctx, a.rows());
    auto fast = scl::optimize(a);
    scl::amg m(a);
    std::size_t settled = 0;
    for (int step = 0; step < 12; ++step) {
        if (step == 6) settled = scl::detail::state_of(ctx).pool.allocations();
        fast.refresh(a);
        m.refresh(a);
        CHECK(scl::cg(fast, b, x, m, {.tolerance = 1e-2, .warm_start = false}).converged());
    }
    CHECK(scl::detail::state_of(ctx).pool.allocations() == settled);
}

TEST_CASE("what AMG cannot take is refused", "[amg]") {
    const scl::context& ctx = test::context();
    auto host = test::laplacian<double>(200);
    const auto a = on_device(host);
    CHECK_REFUSED(scl::dimension_error, "square",
                  scl::amg(on_device(test::sparse<double>({{1, 2}}))));
    CHECK_REFUSED(scl::pivot_error, "row 0",
                  scl::amg(on_device(test::sparse<double>({{0, 1}, {1, 0}}))));
    CHECK_REFUSED(scl::dimension_error, "3 does not", scl::amg(a, {.block_size = 3}));
    CHECK_REFUSED(scl::invalid_argument, "one level", scl::amg(a, {.max_levels = 0}));
    CHECK_REFUSED(scl::invalid_argument, "scalar problems",
                  scl::amg(a, {.block_size = 2, .coarsening = scl::amg_coarsening::air}));
    CHECK_REFUSED(scl::dimension_error, "3 or 6 unknowns",
                  scl::rigid_body_modes(scl::dense_matrix<double>(ctx, 5, 3), 4));
    CHECK_REFUSED(scl::invalid_argument, "strength", scl::amg(a, {.strength = 2}));
    CHECK_REFUSED(scl::dimension_error, "200 rows",
                  scl::amg(a, scl::dense_matrix<double>(ctx, 100, 2)));
    CHECK_REFUSED(scl::invalid_argument, "not finite",
                  scl::amg(a, scl::dense_matrix<double>(ctx, 200, 1, std::vector(200, HUGE_VAL))));
    CHECK_REFUSED(scl::dimension_error, "2 or 3",
                  scl::rigid_body_modes(scl::dense_matrix<double>(ctx, 5, 4)));

    scl::amg m(a);
    const std::vector<double> before = applied(m, models::noise(200));
    host.values[20] = test::poison<double>();
    CHECK_REFUSED(scl::pivot_error, "row 7", m.refresh(on_device(host)));
    CHECK_REFUSED(scl::invalid_argument, "same pattern",
                  m.refresh(scl::identity_matrix<double>(ctx, 200)));
    CHECK(applied(m, models::noise(200)) == before);
}
