// Cholesky, L D L^T and LU against Eigen's dense answers and closed forms.
#include "support/direct.hpp"

#include <numbers>

using test::check_factors;
using test::context;
using test::on_device;
using test::sparse;

namespace {

enum class symmetry { definite, hermitian, symmetric, none };

/// With a dense corner, so that some fronts have several blocks. Only a definite one has a
/// diagonal.
template <class Value, class Index>
scl::host_csr<Value, Index> random_matrix(std::size_t n, symmetry kind, std::size_t seed) {
    test::random random(seed);
    test::entry_list<Value, Index> entries;
    const auto couple = [&](std::size_t i, std::size_t j) {
        if (i == j) return;
        const Value value =
            random.values<Value>(1)[0] + test::number<Value>(1) / test::number<Value>(3);
        entries.add(i, j, value);
        if (kind == symmetry::none) return;
        entries.add(j, i, kind == symmetry::symmetric ? value : Eigen::numext::conj(value));
        if (kind != symmetry::definite) return;
        for (const std::size_t k : {i, j}) entries.add(k, k, std::abs(value));
    };
    for (std::size_t i = 0; i < n; ++i) {
        if (kind == symmetry::definite || n == 1) entries.add(i, i, test::number<Value>(1));
        for (const std::size_t j : {(i + 1) % n, random.below(n), random.below(n)}) couple(i, j);
        for (std::size_t j = 0; j < n / 3 && i < n / 3; ++j) couple(i, j);
    }
    return entries.sum(n);
}

/// Every form of the system, with more right sides than one pass takes, and the determinant.
template <class Factors, class Value, class Index>
void check_like_eigen(const Factors& factors, const scl::host_csr<Value, Index>& host) {
    using dense = test::eigen_matrix<Value>;
    const dense a = test::eigen(host);
    const dense inverse = test::inverse(a);
    const double within = 100 * scl::detail::tag_of<Value>.unit_roundoff() *
                          static_cast<double>(a.norm() * inverse.norm());
    check_factors(factors, host, within);

    constexpr std::size_t count = 9;
    const scl::dense_matrix<Value> b(context(), host.rows, count,
                                     test::random(2).values<Value>(host.rows * count));
    scl::dense_matrix<Value> x(context(), host.rows, count, scl::layout::column_major);
    const auto check = [&](const std::vector<scl::solve_report>& reports, const dense& by) {
        CHECK((reports.size() == count && reports.back().converged()));
        // Refinement is not to hide factors that are wrong.
        CHECK(reports.back().iterations <= 2);
        const dense exact = by * test::eigen(b.to_host());
        CHECK(static_cast<double>((test::eigen(x.to_host()) - exact).norm() / exact.norm()) <
              within);
    };
    check(factors.solve(b, x), inverse);
    check(factors.solve_transposed(b, x), inverse.transpose());
    check(factors.solve_adjoint(b, x), inverse.adjoint());

    const test::complex_double expected =
        test::log_determinant(a.template cast<test::complex_double>());
    const auto [sign, log_magnitude] = factors.log_determinant();
    CHECK(std::abs(log_magnitude - expected.real()) < within);
    CHECK(std::abs(test::complex_double(sign) - std::polar(1.0, expected.imag())) < within);
}

/// Those of the 5-point Laplacian that lie below `shift`.
std::size_t eigenvalues_below(int side, double shift) {
    const auto part = [&](int k) { return 2 - 2 * std::cos(k * std::numbers::pi / (side + 1)); };
    std::size_t count = 0;
    for (int k = 0; k < side * side; ++k)
        count += part(k % side + 1) + part(k / side + 1) < shift ? 1U : 0U;
    return count;
}

} // namespace

TEST_CASE("small factorisations run every kernel", "[direct][small]") {
    const auto grid = scl::model_problem<double, std::int64_t>("poisson2d:12");
    check_factors(scl::cholesky(on_device(grid)), grid, 1e-13);
    const auto indefinite = random_matrix<double, std::int32_t>(45, symmetry::symmetric, 1);
    check_factors(scl::ldlt(on_device(indefinite)), indefinite, 1e-10);
    const auto full =
        test::random(1).matrix<double, std::int32_t>(std::vector<std::size_t>(36, 36), 36);
    check_factors(scl::lu(on_device(full)), full, 1e-10);
    CHECK_REFUSED(scl::pivot_error, "singular", scl::lu(on_device(test::laplacian<double>(5, 1))));
}

TEMPLATE_LIST_TEST_CASE("factors solve as Eigen's dense ones do", "[direct]", test::solver_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    for (const std::size_t n : {1U, 2U, 31U, 33U, 98U, 400U}) {
        INFO(n);
        auto a = random_matrix<value, index>(n, symmetry::definite, n);
        check_like_eigen(scl::cholesky(on_device(a)), a);
        for (const symmetry kind : {symmetry::hermitian, symmetry::symmetric}) {
            a = random_matrix<value, index>(n, kind, n);
            check_like_eigen(scl::ldlt(on_device(a)), a);
        }
        a = random_matrix<value, index>(n, symmetry::none, n);
        check_like_eigen(scl::lu(on_device(a)), a);
    }
}

TEST_CASE("the inertia counts the eigenvalues below a shift", "[direct]") {
    constexpr int side = 40;
    const auto grid = scl::model_problem<double>("poisson2d:40");
    scl::ldlt factors(on_device(grid));
    // At 3, many small parts of the grid are singular, though the whole is not.
    for (const double shift : {0.0, 0.5, 3.0, 3.99, 7.0, 9.0}) {
        INFO(shift);
        const auto a = test::shifted(grid, shift);
        factors.refresh(on_device(a));
        const std::size_t below = eigenvalues_below(side, shift);
        CHECK(factors.inertia() == scl::matrix_inertia{grid.rows - below, below});
        check_factors(factors, a, 1e-10);
    }
    const auto complex_symmetric = sparse<test::complex_float>({{1, {0, 1}}, {{0, 1}, 1}});
    CHECK_REFUSED(scl::invalid_argument, "no inertia",
                  scl::ldlt(on_device(complex_symmetric)).inertia());
}

TEST_CASE("a shift near an eigenvalue neither spoils the inertia nor looks singular", "[direct]") {
    for (const double offset : {1e-6, -1e-8, 1e-8, 1e-10}) { // 4 is a sevenfold one
        INFO(offset);
        const auto a = test::shifted(scl::model_problem<double>("poisson2d:7"), 4 + offset);
        const scl::ldlt factors(on_device(a));
        CHECK(factors.inertia().negative == eigenvalues_below(7, 4 + offset));
        const test::wide_matrix dense = test::eigen(a).cast<test::complex_double>();
        const double exact = test::log_determinant(dense).real();
        const auto check = [&](const auto& each) {
            check_factors(each, a, 1e-13 / std::abs(offset));
            CHECK(std::abs(each.log_determinant().log_magnitude - exact) < 0.01);
        };
        check(factors);
        check(scl::lu(on_device(a)));
    }
}

TEST_CASE("a refresh finds new pivots where the kept ones fail", "[direct]") {
    scl::ldlt factors(on_device(sparse<double>({{2, 1, 1}, {1, 2, 1}, {1, 1, 2}})));
    const auto next = sparse<double>({{1e-40, 1, 1}, {1, 2, 1}, {1, 1, 3}});
    factors.refresh(on_device(next));
    check_like_eigen(factors, next);
}

TEST_CASE("pivots that cancel exactly are delayed, not perturbed", "[direct]") {
    // Two sides of a grid that differ by one point keep it regular without a diagonal.
    constexpr std::size_t width = 30;
    constexpr std::size_t n = width * (width + 1);
    for (const double sign : {1, -1}) {
        test::entry_list<double> entries;
        for (std::size_t i = 0; i < n; ++i)
            for (const std::size_t j : {(i + 1) % width == 0 ? n : i + 1, i + width})
                if (j < n) entries.add(i, j, 1), entries.add(j, i, sign);
        const auto a = entries.sum(n);
        const scl::lu general(on_device(a));
        CHECK(general.summary().perturbed_pivots == 0);
        check_factors(general, a, 1e-10);
        if (sign < 0) continue;
        const scl::ldlt symmetric(on_device(a));
        CHECK(symmetric.inertia() == scl::matrix_inertia{n / 2, n / 2});
        check_factors(symmetric, a, 1e-10);
    }
}

TEST_CASE("the units of rows and columns do not matter", "[direct]") {
    auto a = random_matrix<double, std::int32_t>(200, symmetry::none, 3);
    const Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(200, 1, 2);
    const Eigen::VectorXd b = test::eigen(a) * x;
    test::random random(1);
    const auto unit = [&] { return std::pow(10.0, static_cast<double>(random.below(121)) - 60); };
    const Eigen::VectorXd left = Eigen::VectorXd::NullaryExpr(200, unit);
    const Eigen::VectorXd right = Eigen::VectorXd::NullaryExpr(200, unit);
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            a.values[k] *= left[static_cast<Eigen::Index>(i)] * right[a.columns[k]];
    scl::vector<double> found(context(), test::to_std<double>(left.cwiseProduct(b)));
    CHECK(scl::lu(on_device(a)).solve(found, found).converged());
    CHECK((test::eigen(found.to_host()).cwiseProduct(right) - x).norm() < 1e-10);
}

TEST_CASE("a refresh gives the bits of a fresh start, and one that fails changes nothing",
          "[direct]") {
    const auto grid = scl::model_problem<double>("poisson3d:14");
    const auto stiffer = test::shifted(grid, -0.3);
    scl::cholesky factors(on_device(grid), {.threads = 1});
    const scl::cholesky copy = factors;
    const std::vector first = check_factors(factors, grid, 1e-13);
    factors.refresh(scl::ell_matrix<double>(on_device(stiffer)));
    const std::vector second = check_factors(factors, stiffer, 1e-13);
    CHECK(second == check_factors(scl::cholesky(on_device(stiffer)), stiffer, 1e-13));
    CHECK(first == check_factors(copy, grid, 1e-13));

    CHECK_REFUSED(scl::pivot_error, "not positive definite",
                  factors.refresh(on_device(test::shifted(grid, 1.0))));
    CHECK_REFUSED(scl::invalid_argument, "same pattern",
                  factors.refresh(on_device(test::laplacian<double>(5))));
    CHECK(second == check_factors(factors, stiffer, 1e-13));
}

TEST_CASE("factors in single precision are refined to double, or give way to it", "[direct]") {
    const auto grid = scl::model_problem<double>("poisson2d:30");
    const scl::cholesky low(on_device(grid), {.single_precision = true});
    CHECK(2 * low.summary().factor_bytes == scl::cholesky(on_device(grid)).summary().factor_bytes);
    check_factors(low, grid, 1e-12);

    const auto nearly_singular = test::shifted(test::laplacian<double>(100, 1), -1e-11);
    const scl::cholesky high(on_device(nearly_singular), {.single_precision = true});
    CHECK(!high.summary().is_single_precision);
    check_factors(high, nearly_singular, 1e-4);
}

TEST_CASE("factors span buffers, and keep within the memory that they are given", "[direct]") {
    const auto grid = scl::model_problem<double>("poisson3d:16");
    const scl::cholesky whole(on_device(grid));
    const scl::factor_summary needs = whole.summary();
    const std::vector x = check_factors(whole, grid, 1e-13);

    scl::device_info small = context().device();
    small.max_buffer_bytes = needs.factor_bytes / 2;
    const scl::context ctx = test::context_with(small, test::tuning());
    CHECK(test::distance(check_factors(scl::cholesky(scl::csr_matrix(ctx, grid)), grid, 1e-13),
                         test::eigen(x).eval()) < 1e-14);

    const std::size_t less = needs.peak_bytes / 10 * 9;
    const scl::cholesky tight(on_device(grid), {.max_bytes = less});
    CHECK(tight.summary().peak_bytes <= less);
    check_factors(tight, grid, 1e-13);
    CHECK_REFUSED(scl::out_of_memory, std::to_string(needs.factor_bytes) + " hold the factors",
                  scl::cholesky(on_device(grid), {.max_bytes = needs.factor_bytes}));
}

TEST_CASE("factors serve as a preconditioner, and as multigrid's coarsest level", "[direct]") {
    const auto host = scl::model_problem<double>("poisson2d:100");
    const auto a = on_device(host);
    const std::vector b(host.rows, 1.0);
    CHECK(test::solve(scl::cg, a, b, scl::cholesky(a)).iterations == 1);
    scl::amg two_levels(a, {.coarsest_rows = 3000});
    CHECK(two_levels.summary().levels.size() == 2);
    const std::size_t iterations = test::solve(scl::cg, a, b, two_levels).iterations;
    CHECK(iterations <= test::solve(scl::cg, a, b, scl::amg(a)).iterations);
    const auto twice = scl::add(2.0, a, 0, a);
    two_levels.refresh(twice);
    CHECK(test::solve(scl::cg, twice, b, two_levels).iterations == iterations);
}
