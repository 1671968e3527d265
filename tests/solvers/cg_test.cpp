#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/eigen.hpp"
#include "support/files.hpp"

#include <sparsecl/sparsecl.hpp>

#include <Eigen/IterativeLinearSolvers>

using scl::solve_status;
using test::eigen;
using test::sparse;

namespace {

enum class precondition { none, jacobi, callable };

template <class Value>
struct solution : scl::solve_report {
    std::vector<Value> x;
};

/// From x = 0, into a strided view.
template <class Value, class Index>
solution<Value> solve(const scl::host_csr<Value, Index>& host, const std::vector<Value>& host_b,
                      precondition how = precondition::none, const scl::solve_options& options = {},
                      const scl::context& ctx = test::context()) {
    const scl::csr_matrix a(ctx, host);
    const scl::vector b(ctx, host_b);
    scl::vector<Value> store(ctx, 2 * a.rows() + 1);
    const auto x = store.view(1, a.rows(), 2);
    if (how == precondition::none) return {scl::cg(a, b, x, options), x.to_host()};
    const scl::jacobi m(a);
    if (how == precondition::jacobi) return {scl::cg(a, b, x, m, options), x.to_host()};
    return {scl::cg(
                a, b, x, [&](const auto& r, auto& z) { m(r, z); }, options),
            x.to_host()};
}

/// Definite, with an uneven diagonal, and for complex types Hermitian but not real.
template <class Value, class Index = std::int32_t>
scl::host_csr<Value, Index> hermitian(const char* name) {
    auto a = scl::model_problem<Value, Index>(name);
    if constexpr (scl::detail::is_complex<Value>)
        for (std::size_t i = 0, k = 0; i < a.rows; ++i)
            for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
                if (const auto j = static_cast<std::size_t>(a.columns[k]); j != i)
                    a.values[k] *= test::number<Value>(3, j < i ? 4 : -4) / test::number<Value>(5);
    return a;
}

/// Tridiagonal (-1, 2, -1).
template <class Value>
scl::host_csr<Value> laplacian(int n) {
    std::vector<scl::detail::triplet<Value, int>> entries;
    for (int i = 0; i < n; ++i)
        for (int j = std::max(i - 1, 0); j < std::min(i + 2, n); ++j)
            entries.push_back({i, j, static_cast<Value>(i == j ? 2 : -1)});
    return scl::detail::assemble(static_cast<std::size_t>(n), static_cast<std::size_t>(n), entries);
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
    const int n = 33 * static_cast<int>(test::profile().lanes) + 5;
    std::vector<scl::detail::triplet<double, int>> entries{{0, 0, 3.0 * n}};
    for (int i = 1; i < n; ++i)
        entries.insert(entries.end(), {{0, i, 1}, {i, 0, 1}, {i, i, 2.0 + i % 3}});
    const auto a =
        scl::detail::assemble(static_cast<std::size_t>(n), static_cast<std::size_t>(n), entries);
    check_like_eigen(a, precondition::jacobi, 1e-8);
    const std::vector b(a.rows, 0.1);
    CHECK(solve(a, b, precondition::jacobi).x == solve(a, b, precondition::jacobi).x);
}

TEST_CASE("lucky starts and empty systems", "[solver]") {
    const scl::context& ctx = test::context();
    const auto identity = sparse<double>({{1, 0}, {0, 1}});
    const auto found = solve(identity, {3, 4}, each_preconditioner());
    CHECK((found.converged() && found.iterations == 1 && found.x == std::vector{3., 4.}));

    const scl::csr_matrix a(ctx, identity);
    scl::vector<double> x(ctx, {3, 4});
    const scl::solve_report exact = scl::cg(a, x.clone(), x);
    CHECK((exact.converged() && exact.iterations == 0 && exact.residual == 0));
    CHECK(scl::cg(a, scl::vector<double>(ctx, 2), x).converged());
    CHECK(x.to_host() == std::vector{0., 0.});
    CHECK(solve(scl::host_csr<double>{}, {}, precondition::jacobi).converged());
}

TEST_CASE("b may be x", "[solver]") {
    const scl::csr_matrix a(test::context(), sparse<double>({{2, 0}, {0, 4}}));
    scl::vector<double> x(test::context(), {2, 8});
    CHECK(scl::cg(a, x, x, scl::jacobi(a)).converged());
    CHECK(x.to_host() == std::vector{1., 2.});
}

TEST_CASE("failure is a status, with the true residual", "[solver]") {
    const auto a = laplacian<double>(200);
    const auto b = test::random(1).values<double>(200);
    const std::size_t limit = GENERATE(0U, 1U, 25U);
    const auto limited = solve(a, b, precondition::none, {.max_iterations = limit});
    CHECK((limited.status == solve_status::iteration_limit && limited.iterations == limit));
    CHECK(std::abs(limited.residual - test::relative_residual(a, b, limited.x)) < 1e-12);
}

TEST_CASE("float does not claim what it cannot reach", "[solver]") {
    auto b = test::random(1).values<float>(1000);
    for (float& element : b) element /= 7;
    const auto found = solve(laplacian<float>(1000), b, precondition::none,
                             {.tolerance = 1e-12, .max_iterations = 100'000});
    CHECK(found.status == solve_status::stagnation);
    const double residual = test::relative_residual(laplacian<float>(1000), b, found.x);
    CHECK((found.residual > residual / 3 && found.residual < residual * 3));
}

TEST_CASE("singular, indefinite, negative and poisoned systems", "[solver]") {
    const auto singular = sparse<double>({{1, -1}, {-1, 1}});
    CHECK(solve(singular, {1, -1}).x == std::vector{0.5, -0.5});
    const auto inconsistent = solve(singular, {1, 1});
    CHECK(
        (inconsistent.status == solve_status::breakdown && inconsistent.x == std::vector{0., 0.}));
    CHECK(solve(sparse<double>({{3, 0}, {0, -1}}), {1, 1}).status == solve_status::breakdown);
    CHECK(solve(sparse<double>({{-2, 1}, {1, -3}}), {1, 1}, each_preconditioner()).converged());

    const auto nan = test::poison<double>();
    CHECK(solve(singular, {1, nan}).status == solve_status::not_finite);
    CHECK(solve(sparse<double>({{1, nan}, {nan, 1}}), {1, 1}).status == solve_status::not_finite);
}

TEMPLATE_TEST_CASE("scaling A or b by a power of two changes nothing", "[solver]", float, double) {
    const precondition how = each_preconditioner();
    const scl::solve_options options{.tolerance = 1e-5};
    const auto a = hermitian<TestType>("ragged27:3");
    const auto b = test::random(1).values<TestType>(a.rows);
    const auto plain = solve(a, b, how, options);
    const int power = std::numeric_limits<TestType>::max_exponent - 20;
    for (const TestType factor :
         {std::ldexp(TestType{1}, power), std::ldexp(TestType{1}, -power)}) {
        INFO(factor);
        auto scaled = a;
        scaled.values = test::to_std<TestType>(eigen(a.values) * factor);
        const auto by_a = solve(scaled, b, how, options);
        const auto by_b = solve(a, test::to_std<TestType>(eigen(b) * factor), how, options);
        CHECK((by_a.converged() && by_a.iterations == plain.iterations));
        CHECK((by_b.converged() && by_b.iterations == plain.iterations));
    }
}

TEST_CASE("the host looks only now and then, and a repeated solve allocates nothing", "[solver]") {
    const scl::context& ctx = test::context();
    const scl::csr_matrix a(ctx, scl::model_problem<double>("poisson2d:60"));
    const scl::vector b(ctx, std::vector(a.rows(), 1.0));
    scl::vector<double> x(ctx, a.rows());
    std::vector<std::pair<std::size_t, double>> looks;
    const auto report = scl::cg(a, b, x, {.progress = [&](std::size_t done, double residual) {
                                    looks.emplace_back(done, residual);
                                }});
    REQUIRE((!looks.empty() && looks.size() < report.iterations / 5));
    const auto [done, residual] = looks.back();
    scl::fill(x, 0);
    CHECK(std::abs(scl::cg(a, b, x, {.max_iterations = done}).residual / residual - 1) < 1e-3);

    const std::size_t allocations = scl::detail::state_of(ctx).pool.allocations();
    scl::fill(x, 0);
    CHECK(scl::cg(a, b, x).iterations == report.iterations);
    CHECK(scl::detail::state_of(ctx).pool.allocations() == allocations);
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

TEST_CASE("systems that CG and Jacobi cannot take are refused", "[solver]") {
    const scl::context& ctx = test::context();
    const scl::csr_matrix wide(ctx, sparse<double>({{1, 2}}));
    const scl::csr_matrix a(ctx, sparse<double>({{0, 1}, {1, 0}}));
    const scl::jacobi small(scl::csr_matrix(ctx, sparse<double>({{1}})));
    scl::vector<double> x(ctx, {1, 2});
    CHECK_REFUSED(scl::pivot_error, "row 0", scl::jacobi(a));
    CHECK_REFUSED(scl::dimension_error, "square", scl::jacobi(wide));
    CHECK_REFUSED(scl::dimension_error, "square", scl::cg(wide, x.view(0, 1), x));
    CHECK_REFUSED(scl::dimension_error, "not 1 and 2", scl::cg(a, x.view(0, 1), x));
    CHECK_REFUSED(scl::dimension_error, "1 and 2", scl::cg(a, x, x, small));
    CHECK_REFUSED(scl::invalid_argument, "tolerance", scl::cg(a, x, x, {.tolerance = -1}));
    CHECK(x.to_host() == std::vector{1., 2.});
}

TEST_CASE("CG on real matrices takes the steps that Eigen's takes", "[data][solver]") {
    for (const char* name : {"Dubcova1", "bcsstk16", "nos3", "gr_30_30"}) {
        INFO(name);
        check_like_eigen(test::read_gzipped<double>(test::real_matrix_path(name)),
                         precondition::jacobi, 1e-8);
    }
}
