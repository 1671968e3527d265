// Badly numbered meshes, which linear_solver renumbers out of the user's sight.
#include "support/grids.hpp"
#include "support/systems.hpp"

#include <sparsecl/orderings/locality_order.hpp>

#include <models/beam.hpp>
#include <numeric>

namespace {

using host = scl::host_csr<double>;
using numbers = std::vector<double>;

/// The unknowns in a random order that keeps each `block` of them together.
std::vector<int> shuffled(std::size_t rows, std::size_t block) {
    std::vector<int> order(rows);
    std::iota(order.begin(), order.end(), 0);
    test::random random(3);
    for (std::size_t i = rows / block; i > 1; --i)
        std::swap_ranges(&order[(i - 1) * block], &order[(i - 1) * block] + block,
                         &order[random.below(i) * block]);
    return order;
}

scl::csr_matrix<double> shuffled(const scl::context& ctx, const host& a, std::size_t block = 1) {
    return scl::permute(scl::csr_matrix(ctx, a), scl::vector(ctx, shuffled(a.rows, block)));
}

std::vector<int> breadth_first(const scl::csr_matrix<double>& a, std::size_t block) {
    return scl::detail::breadth_first_order::of(storage_of(a).csr(), block).rows.to_host<int>();
}

int bandwidth(const host& a) {
    int most = 0;
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            most = std::max(most, std::abs(a.columns[k] - static_cast<int>(i)));
    return most;
}

scl::solve_report check_finds_x(const scl::linear_solver<double>& solver,
                                const scl::csr_matrix<double>& a, double within = 1e-5) {
    const numbers wanted = test::random(5).values<double>(a.rows());
    const Eigen::VectorXd b = test::eigen(a.to_host()) * test::eigen(wanted);
    auto found = test::solve(
        [&](const auto&, const auto& rhs, const auto& x) { return solver.solve(rhs, x); }, a,
        numbers(b.begin(), b.end()));
    CHECK(found.converged());
    CHECK(test::error_of(found.x, test::eigen(wanted)) < within);
    return found;
}

/// Whether setting a solver up searches for a numbering.
bool renumbers(const scl::csr_matrix<double>& a, const char* settings) {
    return test::launches_of("find_children", a.context(),
                             [&] { (void)scl::linear_solver(a, settings); }) != 0;
}

} // namespace

TEST_CASE("a breadth-first order gives each component a narrow band", "[solver][small]") {
    const scl::context ctx = test::context_with_few_groups();
    // Two grids, an unknown that is coupled to none, and an empty row.
    const scl::csr_matrix grid(ctx, test::neumann_grid(4).a);
    host parts = scl::kronecker(scl::csr_matrix(ctx, test::sparse<double>({{1, 0}, {0, 1}})), grid)
                     .to_host();
    parts.columns.push_back(32);
    parts.values.push_back(1);
    parts.row_offsets.resize(35, static_cast<int>(parts.columns.size()));
    parts.rows = parts.cols = 34;
    const auto a = shuffled(ctx, parts);
    const scl::vector order(ctx, breadth_first(a, 1));
    CHECK(bandwidth(scl::permute(a, order).to_host()) < 2 * 4); // two levels

    using namespace scl::detail;
    const csr_arrays arrays = storage_of(a).arrays();
    const auto layout =
        access::wrap<scl::optimized_matrix<double>>(std::make_shared<sorted_storage>(
            arrays, breadth_first_order::of(arrays.pattern, 1), fastest_by_model,
            sorted_storage::sorts::rows_and_columns));
    CHECK(layout.to_host().values == a.to_host().values);
    const numbers x = test::random(1).values<double>(a.cols());
    scl::vector<double> y(ctx, a.rows());
    scl::multiply(layout, scl::vector(ctx, x), y);
    CHECK((test::eigen(y.to_host()) == test::eigen(a.to_host()) * test::eigen(x)));
}

TEST_CASE("a breadth-first order finds nodes again, and keeps given ones whole",
          "[solver][gpu-shapes]") {
    const host solid = scl::model_problem<double>("fem3dof:9");
    const auto scattered = shuffled(test::context(), solid);
    const auto ordered =
        scl::permute(scattered, scl::vector(test::context(), breadth_first(scattered, 1)));
    CHECK(scl::bsr_matrix(ordered, 3).nnz() == solid.nnz());
    CHECK(bandwidth(ordered.to_host()) < 3 * 2 * 3 * 9 * 9);

    const std::vector<int> rows =
        breadth_first(shuffled(test::context(), test::neumann_grid(30).a, 5), 5);
    for (std::size_t i = 0; i < rows.size(); ++i)
        REQUIRE(rows[i] == rows[i / 5 * 5] / 5 * 5 + static_cast<int>(i % 5));

    // A chain is all levels, so the search gives up, and still returns each row once.
    std::vector<int> chain =
        breadth_first(shuffled(test::context(), test::laplacian<double>(20'000)), 1);
    std::sort(chain.begin(), chain.end());
    CHECK(
        (chain.back() == 19'999 && std::adjacent_find(chain.begin(), chain.end()) == chain.end()));
}

TEST_CASE("linear_solver renumbers a shuffled mesh where that pays", "[solver][gpu-shapes]") {
    const scl::context ctx = test::context_with_few_groups();
    const host mesh = scl::model_problem<double>("poisson3d:20");
    auto a = shuffled(ctx, mesh);
    CHECK(renumbers(a, "precond=jacobi"));
    CHECK(!renumbers(a, "precond=ilu0"));
    CHECK(!renumbers(scl::csr_matrix(ctx, mesh), "precond=jacobi"));

    scl::linear_solver solver(a, "precond=jacobi tol=1e-10");
    check_finds_x(solver, a);
    const scl::linear_solver kept = solver;
    const auto before = a.clone();
    a = scl::add(2, a, 1, scl::identity_matrix<double>(ctx, a.rows()));
    solver.refresh(a);
    check_finds_x(solver, a);
    check_finds_x(kept, before);
    scl::vector<double> too_short(ctx, 5);
    CHECK_REFUSED(scl::dimension_error, "8000 equations", solver.solve(too_short, too_short));

    // An error names the user's row.
    host broken = a.to_host();
    broken.values[static_cast<std::size_t>(scl::detail::place_of(broken, 1234, 1234))] = 0;
    CHECK_REFUSED(scl::pivot_error, "row 1234 ", solver.refresh(scl::csr_matrix(ctx, broken)));
    check_finds_x(solver, a);
}

TEST_CASE("null vectors and coordinates follow a renumbering", "[solver][gpu-shapes]") {
    const scl::context ctx = test::context_with_few_groups();
    // D A D has the null vector D^-1 1.
    test::linear_problem grid = test::neumann_grid(90);
    const numbers d = test::factors_over(0.3, grid.a.rows, 1);
    grid.for_each_entry([&](std::size_t i, std::size_t j, double& value) { value /= d[i] * d[j]; });
    const auto a = shuffled(ctx, grid.a);
    numbers null;
    for (const int row : shuffled(a.rows(), 1)) null.push_back(d[static_cast<std::size_t>(row)]);
    const scl::linear_solver singular(
        a, "precond=jacobi",
        {.tolerance = 1e-10,
         .null_space = scl::null_space(scl::dense_matrix<double>(ctx, a.rows(), 1, null))});
    Eigen::VectorXd wanted = test::eigen(test::random(2).values<double>(a.rows()));
    wanted -= test::eigen(null) * (test::eigen(null).dot(wanted) / test::eigen(null).squaredNorm());
    const Eigen::VectorXd b = test::eigen(a.to_host()) * wanted;
    scl::vector<double> x(ctx, a.rows());
    CHECK(singular.solve(scl::vector(ctx, numbers(b.begin(), b.end())), x).converged());
    CHECK(test::error_of(x.to_host(), wanted) < 1e-6);

    // Multigrid needs several times as many iterations if the modes are those of other nodes.
    const models::beam beam{.cells_along = 60, .cells_across = 6};
    const auto iterations_in = [&](const std::vector<int>& order) {
        const scl::host_dense<double> places = beam.coordinates();
        numbers moved;
        for (const int row : order) moved.push_back(places.values[static_cast<std::size_t>(row)]);
        const scl::dense_matrix<double> coordinates(ctx, places.rows, 3, moved);
        const auto k = scl::permute(beam.stiffness(ctx), scl::vector(ctx, order));
        return check_finds_x(
                   scl::linear_solver(k, scl::problem_data<double>{.coordinates = &coordinates},
                                      "tol=1e-11"),
                   k)
            .iterations;
    };
    const std::size_t rows = 3 * beam.nodes();
    std::size_t iterations = 0;
    CHECK(test::launches_of("find_children", ctx,
                            [&] { iterations = iterations_in(shuffled(rows, 3)); }) != 0);
    CHECK(2 * iterations <= 3 * iterations_in(shuffled(rows, rows)));
}
