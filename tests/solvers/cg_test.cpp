#include "support/files.hpp"
#include "support/systems.hpp"

#include <Eigen/IterativeLinearSolvers>

using scl::solve_status;
using test::eigen;
using test::hermitian;
using test::sparse;

namespace {

enum class precondition { none, jacobi, callable };

template <class Value, class Index>
test::solution<Value> solve(const scl::host_csr<Value, Index>& host,
                            const std::vector<Value>& host_b, precondition how = precondition::none,
                            const scl::solve_options& options = {},
                            const scl::context& ctx = test::context()) {
    const scl::csr_matrix a(ctx, host);
    if (how == precondition::none) return test::solve(scl::cg, a, host_b, options);
    const scl::jacobi m(a);
    if (how == precondition::jacobi) return test::solve(scl::cg, a, host_b, m, options);
    return test::solve(
        scl::cg, a, host_b, [&](const auto& r, auto& z) { m(r, z); }, options);
}

template <class Preconditioner, class Value, class Index>
auto eigen_iterations(const scl::host_csr<Value, Index>& a, const std::vector<Value>& b,
                      double tolerance) {
    const Eigen::SparseMatrix<Value> copy = eigen(a);
    Eigen::ConjugateGradient<Eigen::SparseMatrix<Value>, Eigen::Lower | Eigen::Upper,
                             Preconditioner>
        cg(copy);
    cg.setTolerance(static_cast<scl::detail::real_of<Value>>(tolerance)).setMaxIterations(10'000);
    const test::eigen_vector<Value> x = cg.solve(eigen(b));
    return static_cast<double>(cg.iterations() + 1); // Eigen does not count the last
}

template <class Value, class Index>
void check_like_eigen(const scl::host_csr<Value, Index>& a, precondition how, double tolerance,
                      const scl::context& ctx = test::context()) {
    const auto b = test::random(4).values<Value>(a.rows);
    const auto found = solve(a, b, how, {.tolerance = tolerance}, ctx);
    CHECK((found.converged() && found.residual <= tolerance));
    CHECK(std::abs(found.residual - test::relative_residual(a, b, found.x)) < 0.1 * tolerance);
    const double expected =
        how == precondition::none
            ? eigen_iterations<Eigen::IdentityPreconditioner>(a, b, tolerance)
            : eigen_iterations<Eigen::DiagonalPreconditioner<Value>>(a, b, tolerance);
    CHECK(std::abs(static_cast<double>(found.iterations) - expected) <= 1 + 0.03 * expected);
}

precondition each_preconditioner() {
    return GENERATE(precondition::none, precondition::jacobi, precondition::callable);
}

} // namespace

TEMPLATE_LIST_TEST_CASE("CG takes the steps that Eigen's takes", "[solver][small]",
                        test::solver_types) {
    using value = typename TestType::value;
    const double tolerance = scl::detail::tag_of<value>.needs_fp64() ? 1e-8 : 1e-3;
    check_like_eigen(hermitian<value, typename TestType::index>("ragged27:3"),
                     each_preconditioner(), tolerance);
}

TEST_CASE("CG with more groups than partial sums", "[solver]") {
    const char* name = GENERATE("ragged27:12", "ragged27:45");
    check_like_eigen(hermitian<double>(name), precondition::jacobi, 1e-3,
                     test::context_with_few_groups());
}

TEST_CASE("CG on an arrow matrix, whose long row is cut, gives the same bits each time",
          "[solver][small]") {
    const int n = 33 * static_cast<int>(test::tuning().lanes) + 5;
    std::vector<scl::detail::triplet<double, int>> entries{{0, 0, 3.0 * n}};
    for (int i = 1; i < n; ++i)
        entries.insert(entries.end(), {{0, i, 1}, {i, 0, 1}, {i, i, 2.0 + i % 3}});
    const auto a =
        scl::detail::assemble(static_cast<std::size_t>(n), static_cast<std::size_t>(n), entries);
    check_like_eigen(a, precondition::jacobi, 1e-8);
    const std::vector b(a.rows, 0.1);
    CHECK(solve(a, b, precondition::jacobi).x == solve(a, b, precondition::jacobi).x);
}

TEST_CASE("CG takes a singular or negative matrix, but no indefinite one", "[solver]") {
    CHECK(solve(sparse<double>({{1, -1}, {-1, 1}}), {1, -1}).x == std::vector{0.5, -0.5});
    CHECK(solve(sparse<double>({{3, 0}, {0, -1}}), {1, 1}).status == solve_status::breakdown);
    CHECK(solve(sparse<double>({{-2, 1}, {1, -3}}), {1, 1}, each_preconditioner()).converged());
}

TEST_CASE("Jacobi holds its values until refreshed, and only takes its own pattern",
          "[solver][small]") {
    const scl::context& ctx = test::context();
    scl::csr_matrix a(ctx, sparse<double>({{2, 1}, {0, 2}}));
    scl::jacobi m(a);
    const auto applied = [&] {
        scl::vector<double> z(ctx, {8, 8});
        m(z, z);
        return z.to_host();
    };
    a.set_values(std::vector{4., 0., 4.});
    CHECK(applied() == std::vector{4., 4.});
    scl::vector<double> x(ctx, 2);
    scl::cg(a, scl::vector<double>(ctx, {4, 4}), x, m);
    CHECK(x.to_host() == std::vector{1., 1.});
    m.refresh(a);
    CHECK(applied() == std::vector{2., 2.});

    const auto refresh = [&](const std::vector<std::vector<double>>& rows) {
        m.refresh(scl::csr_matrix(ctx, sparse(rows)));
    };
    refresh({{8, 1}, {0, 1}});
    CHECK_REFUSED(scl::invalid_argument, "same pattern", refresh({{1, 0}, {1, 1}}));
    CHECK_REFUSED(scl::invalid_argument, "same pattern", refresh({{1, 1}, {1, 0}}));
    CHECK_REFUSED(scl::pivot_error, "row 1", refresh({{1, 1}, {0, HUGE_VAL}}));
    CHECK(applied() == std::vector{1., 8.});
}

TEST_CASE("matrices that Jacobi cannot take are refused", "[solver]") {
    const scl::context& ctx = test::context();
    const scl::csr_matrix wide(ctx, sparse<double>({{1, 2}}));
    const scl::csr_matrix a(ctx, sparse<double>({{0, 1}, {1, 0}}));
    CHECK_REFUSED(scl::pivot_error, "row 0", scl::jacobi(a));
    CHECK_REFUSED(scl::dimension_error, "square", scl::jacobi(wide));
}

TEST_CASE("CG on real matrices takes the steps that Eigen's takes", "[data][solver]") {
    for (const char* name : {"Dubcova1", "bcsstk16", "nos3", "gr_30_30"}) {
        INFO(name);
        check_like_eigen(test::read_gzipped<double>(test::real_matrix_path(name)),
                         precondition::jacobi, 1e-8);
    }
}
