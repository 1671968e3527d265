// Multigrid across ranks is the serial multigrid.
#include "support/multigrid.hpp"
#include "support/products.hpp"
#include "support/ranks.hpp"

using scl::amg_coarsening;
using test::point;
using test::ranks;

namespace {

template <class Value>
std::vector<Value> applied(const dist::amg<Value>& m, const dist::partition& rows,
                           const std::vector<Value>& r) {
    dist::vector<Value> z = test::spread(r, rows);
    m(z.local(), z.local());
    return z.gather();
}

template <class Value>
void check_same(const dist::amg<Value>& m, const dist::partition& rows,
                const scl::amg<Value>& serial, double within = 1e-9) {
    scl::amg_summary summary = m.summary();
    for (scl::amg_summary::level& level : summary.levels) level.ranks = 1;
    CHECK(to_string(summary) == to_string(serial.summary()));
    const auto r = test::random(1).values<Value>(rows.total());
    CHECK(test::distance<Value>(applied(m, rows, r), test::eigen(test::applied(serial, r))) <
          within);
}

/// Before and after a refresh. Few rows are gathered, so that the coarse levels are spread too.
template <class Value>
void check_same(scl::host_csr<Value> whole, scl::amg_options options = {}, double within = 1e-9) {
    options.coarsest_rows = std::min<std::size_t>(options.coarsest_rows, 12);
    options.gathered_rows = 30;
    const dist::partition rows = test::uneven(whole.rows);
    scl::amg serial(test::on_device(whole), options);
    dist::amg m(test::spread(whole, rows), options);
    check_same(m, rows, serial, within);
    scl::detail::mpi::for_each_entry(
        whole, [&, k = std::size_t{0}](std::size_t i, std::int32_t j, Value) mutable {
            whole.values[k++] *= std::cmp_equal(i, j) ? 3.25 : 3;
        });
    serial.refresh(test::on_device(whole));
    m.refresh(test::spread(whole, rows));
    check_same(m, rows, serial, within);
}

/// No two couplings are equal, so rounding decides no choice.
test::linear_problem rough_grid(int side) {
    const std::vector<double> conductances = test::factors_over(
        1, 2 * static_cast<std::size_t>(side) * static_cast<std::size_t>(side), 1);
    return test::neumann_grid(side,
                              [&, k = std::size_t{0}]() mutable { return conductances[k++]; });
}

} // namespace

TEST_CASE("definite and singular systems get the serial cycle", "[mpi]") {
    check_same(rough_grid(30).a, {}, 1e-7);
    check_same(test::transport{30, 1}.by_elements().a);
    const auto squeezed = [](point at) { return point{at[0], std::pow(at[1], 3) + at[1] / 10}; };
    check_same(test::transport{.cells = 24, .diffusion = 1, .warp = squeezed}.by_elements().a,
               {.cycle = scl::amg_cycle::w});
}

TEST_CASE("unsymmetric systems get the serial cycle, by each coarsening", "[mpi]") {
    const test::transport flow{26, 1e-3, test::circling_wind};
    for (const auto coarsening :
         {amg_coarsening::aggregation, amg_coarsening::classical, amg_coarsening::air})
        check_same(flow.by_elements().a, {.coarsening = coarsening});

    // Without diffusion, a rank's ghosts are not those that need its rows.
    auto one_way = flow.by_elements();
    one_way.for_each_entry([](std::size_t i, std::size_t j, double& value) {
        value = j > i ? 0 : i == j ? 1 : -std::abs(value);
    });
    check_same(test::from_eigen<double, std::int32_t>(test::eigen(one_way.a).pruned()),
               {.coarsening = amg_coarsening::aggregation});
}

TEST_CASE("units and signs of single unknowns are undone across ranks", "[mpi]") {
    auto given = test::transport{24, 1}.by_elements();
    std::vector<double> units = test::factors_over(4, given.a.rows, 2);
    for (std::size_t i = 0; i < units.size(); i += 3) units[i] *= -1;
    given.for_each_entry(
        [&](std::size_t i, std::size_t j, double& value) { value *= units[i] * units[j]; });
    check_same(given.a, {}, 1e-7);
    CHECK(dist::amg(test::spread(given.a, test::uneven(given.a.rows))).summary().is_rescaled);
}

TEST_CASE("a solid gets the serial cycle, even if the partition cuts its nodes", "[mpi]") {
    const test::lattice solid(14);
    const scl::amg_options options{.block_size = 2, .coarsest_rows = 12, .gathered_rows = 40};
    const auto modes = scl::rigid_body_modes(solid.coordinates());
    const scl::amg serial(test::on_device(solid.problem.a), modes, options);
    REQUIRE(serial.summary().levels.size() > 2);

    const dist::partition nodes = test::uneven(solid.problem.a.rows / 2);
    const dist::partition whole_nodes(ranks(), 2 * nodes.count());
    const auto own_modes =
        dist::rigid_body_modes(ranks(), test::own_rows(solid.coordinates(), nodes));
    check_same(dist::amg(test::spread(solid.problem.a, whole_nodes), own_modes, options),
               whole_nodes, serial, 1e-7);

    const std::size_t last =
        solid.problem.a.rows - 37 * static_cast<std::size_t>(std::min(ranks().size() - 1, 7));
    const dist::partition cut(ranks(), test::is_last_rank() ? last : ranks().rank() < 7 ? 37 : 0);
    const auto a = test::spread(solid.problem.a, cut);
    dist::amg m(a, test::own_rows(modes, cut), options);
    m.refresh(a);
    check_same(m, cut, serial, 1e-7);
}

TEST_CASE("coarse levels gather onto fewer ranks, and a tiny system onto one", "[mpi]") {
    const auto whole = scl::model_problem<double>("poisson3d:16");
    const auto a = test::spread(whole, dist::partition::even(ranks(), whole.rows));
    const std::size_t second = dist::amg(a).summary().levels.at(1).rows;
    const auto levels = dist::amg(a, {.gathered_rows = second - 1}).summary().levels;
    CHECK(std::cmp_equal(levels.front().ranks, ranks().size()));
    CHECK(std::cmp_equal(levels.at(1).ranks, std::min(ranks().size(), 2)));
    CHECK(levels.back().ranks == 1);

    for (const int rows : {0, 1, 2, 50}) {
        const auto tiny = test::spread(test::laplacian<double>(rows),
                                       test::uneven(static_cast<std::size_t>(rows)));
        const auto found =
            test::solve(scl::cg, tiny, std::vector(tiny.rows(), 1.0), dist::amg(tiny));
        CHECK((found.converged() && found.iterations <= 1));
    }
}

TEST_CASE("other precisions, complex values and local smoothers work across ranks", "[mpi][wide]") {
    const test::linear_problem given = test::transport{30, 1}.by_elements();
    check_same(given.a, {.precision = scl::amg_precision::single}, 1e-4);
    check_same(given.a,
               {.aggregation = scl::amg_aggregation::plain, .smoother = scl::amg_smoother::jacobi});
    check_same(given.a, {.coarsest_rows = 0, .max_levels = 2});

    scl::host_csr<std::complex<double>> turned{
        given.a.rows, given.a.cols, given.a.row_offsets, given.a.columns, {}};
    scl::detail::mpi::for_each_entry(given.a, [&](std::size_t i, std::int32_t j, double value) {
        turned.values.push_back(value * std::polar(1.0, static_cast<double>(i) - j));
    });
    check_same(turned, {}, 1e-7);

    const auto a = test::spread(given.a, test::uneven(given.a.rows));
    for (const scl::amg_options& options :
         {scl::amg_options{.smoother = scl::amg_smoother::gauss_seidel},
          {.smoother = scl::amg_smoother::ilu0},
          {.coarsest_rows = 2000}}) {
        dist::amg m(a, options);
        m.refresh(a);
        const auto found = test::solve(scl::gmres, a, given.b, m);
        CHECK((found.iterations < 20 && test::error_of(found.x, given.solution()) < 1e-6));
    }
}

TEST_CASE("a cycle's messages do not grow with a rank's inner rows", "[mpi]") {
    const auto bytes_for = [](int rows) {
        const auto a = test::spread(test::laplacian<double>(rows),
                                    dist::partition::even(ranks(), static_cast<std::size_t>(rows)));
        const std::size_t& sent = scl::detail::mpi::group_of(ranks()).sent.bytes;
        const std::size_t before = sent;
        (void)applied(dist::amg(a, {.gathered_rows = 100}), a.row_parts(),
                      std::vector(a.rows(), 1.0));
        return sent - before;
    };
    CHECK(bytes_for(200'000) <= 3 * bytes_for(4000) + 40'000);
}

TEST_CASE("bad input to multigrid on one rank throws on all", "[mpi]") {
    auto whole = test::laplacian<double>(300);
    const auto rows = dist::partition::even(ranks(), 300);
    const auto a = test::spread(whole, rows);
    dist::amg m(a);
    const std::vector ones(300, 1.0);
    const std::vector<double> before = applied(m, rows, ones);

    whole.values.back() = 0;
    try {
        m.refresh(test::spread(whole, rows));
        FAIL("nothing was thrown");
    } catch (const scl::pivot_error& failure) {
        CHECK(failure.row() == 299);
    }
    whole.columns[whole.nnz() - 2] = 0;
    CHECK_REFUSED(scl::invalid_argument, "the same pattern", m.refresh(test::spread(whole, rows)));
    CHECK(applied(m, rows, ones) == before);

    const scl::dense_matrix<double> vectors(test::context(),
                                            rows.count() + (test::is_last_rank() ? 1 : 0), 1);
    CHECK_REFUSED(scl::dimension_error, "near-null space", dist::amg(a, vectors));
    scl::vector<double> z(test::context(), vectors.rows());
    CHECK_REFUSED(scl::dimension_error, "needs b and x", m(z, z));
    if (ranks().size() == 1) return;
    auto x = test::spread(ones, rows);
    CHECK_REFUSED(scl::invalid_argument, "a matrix on them too",
                  scl::cg(a.local(), x.local(), x.local(), m));
    CHECK_REFUSED(scl::invalid_argument, "different options",
                  dist::amg(a, {.sweeps = test::is_last_rank() ? 1U : 2U}));
}
