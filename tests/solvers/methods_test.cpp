// Each method against an independent answer.
#include "support/factorisations.hpp"
#include "support/systems.hpp"

#include <Eigen/IterativeLinearSolvers>

using test::complex_double;
using test::eigen;
using test::on_device;
using test::solve;

namespace {

template <class Value>
using dense = test::eigen_matrix<Value>;

template <class Value, class Index = std::int32_t>
scl::host_csr<Value, Index> unsymmetric(const char* name) {
    auto a = scl::model_problem<Value, Index>(name, {.symmetric_values = false});
    for (std::size_t k = 0; k < a.nnz(); k += 3)
        if (std::real(a.values[k]) < 0)
            a.values[k] *= test::number<Value>(-3, 4) / test::number<Value>(5);
    return a;
}

template <class Element>
scl::csr_matrix<double> with_diagonal(int size, Element element) {
    std::vector<double> elements(static_cast<std::size_t>(size));
    for (int i = 0; double& each : elements) each = element(i++);
    return scl::diagonal_matrix(scl::vector(test::context(), elements));
}

/// The least relative residual in each Krylov space, by dense QR.
std::vector<double> least_residuals(const dense<complex_double>& a,
                                    const std::vector<complex_double>& b, Eigen::Index steps) {
    dense<complex_double> basis = eigen(b).normalized();
    std::vector<double> least{1};
    for (Eigen::Index k = 1; k <= steps; ++k) {
        const dense<complex_double> images = a * basis;
        least.push_back((images * test::least_squares(images, b) - eigen(b)).norm() /
                        eigen(b).norm());
        basis.conservativeResize(Eigen::NoChange, k + 1);
        basis.col(k) = images.col(k - 1);
        basis = test::orthonormal_basis(basis);
    }
    return least;
}

} // namespace

TEMPLATE_LIST_TEST_CASE("every solver meets its tolerance on a Hermitian system", "[solver][small]",
                        test::solver_types) {
    using value = typename TestType::value;
    const scl::solve_options options{
        .tolerance = scl::detail::tag_of<value>.needs_fp64() ? 1e-10 : 1e-4, .restart = 11};
    const auto host = test::hermitian<value, typename TestType::index>("box27:2");
    const auto a = on_device(host);
    const auto b = test::random(4).values<value>(host.rows);
    test::for_each_solver([&](const auto& solver) {
        for (const auto& found :
             {solve(solver, a, b, options), solve(solver, a, b, scl::jacobi(a), options)}) {
            CHECK(found.converged());
            CHECK(test::relative_residual(host, b, found.x) < 1.1 * options.tolerance);
        }
    });
}

TEMPLATE_TEST_CASE("unsymmetric systems, with each kind of operator and preconditioner", "[solver]",
                   double, complex_double) {
    const auto host = unsymmetric<TestType>("ragged27:6");
    const auto a = on_device(host);
    const auto b = test::random(2).values<TestType>(host.rows);
    const test::eigen_vector<TestType> exact = test::least_squares<TestType>(eigen(host), b);
    const scl::jacobi diagonal(a);
    scl::vector inverses(a.context(), std::vector<TestType>(a.rows(), 1));
    diagonal(inverses, inverses);
    const auto as_matrix = scl::diagonal_matrix(inverses);
    const scl::ilu0 factors(a);
    const scl::solve_options options{.tolerance = 1e-11, .restart = 10};

    test::for_each_general_solver([&](const auto& solver) {
        const auto by_diagonal = solve(solver, a, b, diagonal, options);
        const auto by_factors = solve(solver, a, b, factors, options);
        for (const auto& found : {solve(solver, a, b, options), by_diagonal, by_factors})
            CHECK((found.converged() && test::distance(found.x, exact) < 1e-9));
        CHECK(by_factors.iterations < by_diagonal.iterations);
        CHECK(solve(solver, a, b, as_matrix, options).iterations == by_diagonal.iterations);

        scl::vector<TestType> x(a.context(), a.rows());
        const auto product = [&](const scl::vector<TestType>& v, scl::vector<TestType>& y) {
            scl::multiply(a, v, y);
        };
        CHECK(solver(product, scl::vector(a.context(), b), x, factors, options).iterations ==
              by_factors.iterations);
        CHECK(test::distance(x.to_host(), exact) < 1e-9);
    });
}

TEST_CASE("solvers on optimize()'s result, with more groups than partial sums", "[solver]") {
    const auto host = test::hermitian<double>("ragged27:28");
    const auto a = scl::optimize(scl::csr_matrix(test::context_with_few_groups(), host));
    const auto b = test::random(2).values<double>(host.rows);
    test::for_each_square_solver([&](const auto& solver) {
        const auto found = solve(solver, a, b, scl::solve_options{.tolerance = 1e-3});
        CHECK((found.converged() && found.iterations < 60 &&
               test::relative_residual(host, b, found.x) < 1e-3));
    });
}

TEST_CASE("GMRES and MINRES leave the least residual in each Krylov space", "[solver]") {
    const scl::solve_options options{.max_iterations = 19, .record_history = true};
    const auto b = test::random(3).values<complex_double>(64);
    const auto check = [&](const auto& solver, const scl::host_csr<complex_double>& a) {
        const std::vector<double> least = least_residuals(eigen(a), b, 19);
        const auto found = solve(solver, on_device(a), b, options);
        REQUIRE(found.history.size() == least.size());
        for (std::size_t k = 0; k < least.size(); ++k)
            CHECK(std::abs(found.history[k] / least[k] - 1) < 1e-4);
        CHECK(std::abs(found.residual / least.back() - 1) < 1e-6);
    };
    auto indefinite = test::hermitian<complex_double>("ragged27:4");
    for (complex_double& value : indefinite.values)
        if (value.real() > 0) value -= 60;
    check(scl::minres, indefinite);
    check(scl::gmres, indefinite);
    check(scl::gmres, unsymmetric<complex_double>("ragged27:4"));

    const auto found = solve(scl::minres, on_device(indefinite), b,
                             scl::jacobi(on_device(test::hermitian<complex_double>("ragged27:4"))));
    CHECK((found.converged() && test::relative_residual(indefinite, b, found.x) < 1e-8));
}

TEST_CASE("GMRES stays orthogonal where the classical Gram-Schmidt would not", "[solver]") {
    constexpr int n = 100;
    const auto a = with_diagonal(n, [](int i) { return i == 0 ? 1e-8 : i + 1; });
    const auto found = solve(scl::gmres, a, std::vector(n, 1.0),
                             scl::solve_options{.tolerance = 1e-6, .restart = n});
    CHECK((found.converged() && found.iterations < 90));
}

TEST_CASE("GMRES stops looking ahead where that magnifies rounding too much", "[solver]") {
    constexpr int n = 24;
    const auto a = with_diagonal(n, [](int i) { return std::pow(3.0, i); });
    const auto found = solve(scl::gmres, a, std::vector(n, 1.0));
    CHECK((found.converged() && found.iterations < 100));
}

TEST_CASE("BiCGStab takes the steps that Eigen's takes", "[solver]") {
    const auto a = unsymmetric<complex_double>("ragged27:5");
    const auto b = test::random(3).values<complex_double>(a.rows);
    const Eigen::SparseMatrix<complex_double> copy = eigen(a);
    Eigen::BiCGSTAB<Eigen::SparseMatrix<complex_double>> theirs(copy);
    const test::eigen_vector<complex_double> x = theirs.setMaxIterations(4).solve(eigen(b));
    const auto found = solve(scl::bicgstab, on_device(a), b, scl::jacobi(on_device(a)),
                             scl::solve_options{.max_iterations = 4});
    CHECK((found.residual > 1e-6 && test::distance(found.x, x) < 1e-11));
}

TEST_CASE("IDR(s) ends within n + n / s products", "[solver]") {
    constexpr std::size_t n = 12;
    const auto a = test::random(8).matrix<complex_double, std::int32_t>(std::vector(n, n), n);
    for (const std::size_t s : {1U, 4U, 16U}) {
        const auto found = solve(scl::idr, on_device(a), test::random(1).values<complex_double>(n),
                                 scl::solve_options{.tolerance = 1e-6, .shadow_vectors = s});
        CHECK((found.converged() && found.iterations >= n && found.iterations <= n + n / s));
    }
}

TEMPLATE_TEST_CASE("LSQR finds the least-squares solution, and the shortest one", "[solver]",
                   double, complex_double) {
    const auto host =
        test::random(5).matrix<TestType, std::int32_t>(std::vector<std::size_t>(70, 6), 30);
    const auto a = on_device(host);
    const dense<TestType> tall = eigen(host);
    const auto b = test::random(6).values<TestType>(70);
    const test::eigen_vector<TestType> best = test::least_squares(tall, b);
    const scl::jacobi m(scl::multiply(scl::adjoint(a), a));
    for (const auto& found : {solve(scl::lsqr, a, b), solve(scl::lsqr, a, b, m)}) {
        CHECK((found.converged() && test::distance(found.x, best) < 1e-6));
        CHECK(std::abs(found.residual - test::relative_residual(host, b, found.x)) < 1e-12);
    }

    scl::vector<TestType> x(a.context(), 30);
    const scl::operator_pair pair{
        [&](const auto& v, auto& y) { scl::multiply(a, v, y); },
        [&](const auto& y, auto& v) { scl::multiply(scl::adjoint(a), y, v); }};
    CHECK(scl::lsqr(pair, scl::vector(a.context(), b), x).converged());
    CHECK(test::distance(x.to_host(), best) < 1e-6);

    const auto c = test::random(7).values<TestType>(30);
    const auto shortest = solve(scl::lsqr, scl::adjoint(a), c);
    CHECK((shortest.converged() && shortest.residual < 1e-8));
    CHECK(test::distance<TestType>(
              shortest.x,
              tall * test::least_squares<TestType>(tall.adjoint().lazyProduct(tall), c)) < 1e-6);
    CHECK(
        solve(scl::lsqr, on_device(test::sparse<TestType>({{1}, {0}})), std::vector<TestType>{0, 1})
            .converged());
}

TEST_CASE("LSQR does not let a large column hide a small one", "[solver][small]") {
    const auto found = solve(scl::lsqr, on_device(test::sparse<double>({{1e9, 0}, {0, 1}, {0, 1}})),
                             std::vector{1., 1., 3.});
    CHECK((found.converged() && std::abs(found.x[1] - 2) < 1e-7 &&
           std::abs(1e9 * found.x[0] - 1) < 1e-7));
}

TEST_CASE("a user's preconditioner is given z = 0 and finite vectors", "[solver]") {
    const auto a = on_device(scl::model_problem<double>("poisson2d:5"));
    const auto copy = [](const auto& r, auto& z) {
        CHECK((scl::norm_inf(z) == 0 && std::isfinite(scl::norm_inf(r))));
        scl::copy(r, z);
    };
    const auto in_float = [&](const scl::vector<float>& r, scl::vector<float>& z) { copy(r, z); };
    test::for_each_square_solver([&](const auto& solver) {
        solve(solver, a, std::vector(25, 1.0),
              [](const auto&, auto& z) { scl::fill(z, test::poison<double>()); });
        CHECK(solve(solver, a, std::vector(25, 1.0), copy).converged());
        CHECK(solve(solver, a, std::vector(25, 1.0), in_float).converged());
    });
}

TEST_CASE("another solver serves as the preconditioner", "[solver]") {
    const auto host = scl::model_problem<double>("poisson2d:30");
    const auto a = on_device(host);
    const auto b = test::random(1).values<double>(host.rows);
    const auto inner = [&](const auto& r, auto& z) { scl::cg(a, r, z, {.tolerance = 0.05}); };
    for (const auto& found : {solve(scl::fgmres, a, b, inner), solve(scl::cg, a, b, inner),
                              solve(scl::refine, a, b, inner)})
        CHECK((found.iterations <= 7 && test::relative_residual(host, b, found.x) < 1e-8));
}

TEMPLATE_TEST_CASE("single precision inside a double solve reaches double's tolerances",
                   "[solver][small]", double, complex_double) {
    using single = scl::detail::single_of<TestType>;
    const auto host = test::hermitian<TestType>("box27:2");
    const auto a = on_device(host);
    const auto low = scl::cast<single>(a);
    auto b = test::random(1).values<TestType>(host.rows);
    for (TestType& element : b) element *= 1e-60; // far outside float's range
    const scl::solve_options options{.tolerance = 1e-13};
    const auto inner = [&](const scl::vector<single>& r, scl::vector<single>& z) {
        scl::cg(low, r, z, {.tolerance = 1e-4, .warm_start = false});
    };
    const auto refined = solve(scl::refine, a, b, inner, options);
    CHECK((refined.iterations >= 2 && refined.iterations <= 4));
    for (const auto& found : {refined, solve(scl::cg, a, b, scl::jacobi(low), options),
                              solve(scl::fgmres, a, b, scl::jacobi(low), options)})
        CHECK((found.converged() && test::relative_residual(host, b, found.x) < 2e-13));
}

TEST_CASE("casts round each value, and share the pattern", "[solver][small]") {
    const scl::vector<double> x(test::context(), {0.1, 7, 1e300, 7, -2});
    CHECK(scl::cast<float>(x.view(0, 3, 2)).to_host() == std::vector{0.1F, HUGE_VALF, -2.0F});
    const auto a = on_device(test::sparse<float>({{1, 0}, {0.1F, 3}}));
    const auto wide = scl::cast<complex_double>(scl::ell_matrix(a));
    CHECK(wide.to_host().values == std::vector<complex_double>{1, double{0.1F}, 3});
    CHECK(scl::detail::storage_of(wide).pattern.is_same_as(scl::detail::storage_of(a).pattern));
}
