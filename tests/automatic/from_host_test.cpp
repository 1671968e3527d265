// linear_solver on a system in host memory, which needs no double precision on the device.
#include "support/files.hpp"
#include "support/networks.hpp"
#include "support/systems.hpp"

using test::context;
using numbers = std::vector<double>;

namespace {

/// Makes the tests' context refuse double for as long as it lives.
class without_double {
public:
    without_double() : own_(std::exchange(has_fp64(), false)) {}
    without_double(const without_double&) = delete;
    without_double& operator=(const without_double&) = delete;
    ~without_double() { has_fp64() = own_; }

private:
    static bool& has_fp64() { return scl::detail::state_of(context()).device.has_fp64; }

    bool own_;
};

/// Solves for a known x, and checks it and the report against the host's arithmetic.
template <class Value, class Index>
scl::solve_report check_reaches(const scl::linear_solver<Value, Index>& solver,
                                const scl::host_csr<Value, Index>& a, double size_of_x = 1,
                                double within = 1e-6) {
    const test::eigen_vector<Value> wanted =
        test::eigen(test::random(5).values<Value>(a.cols)) * (size_of_x / 3);
    const test::eigen_vector<Value> b = test::eigen(a) * wanted;
    std::vector<Value> x(a.cols);
    scl::solve_report report = solver.solve(test::to_std<Value>(b), x);
    INFO(report.method << ": " << report.advice);
    CHECK(report.converged());
    const double residual = (b - test::eigen(a) * test::eigen(x)).stableNorm() / b.stableNorm();
    CHECK(residual <= 1e-8);
    CHECK(std::abs(report.residual - residual) <= 0.01 * residual + 1e-13);
    CHECK((test::eigen(x) - wanted).stableNorm() < within * wanted.stableNorm());
    return report;
}

/// With values that a float cannot hold.
template <class Value, class Index>
scl::host_csr<Value, Index> times(scl::host_csr<Value, Index> a, double factor) {
    for (Value& value : a.values) value *= factor / 7;
    return a;
}

} // namespace

TEST_CASE("pairs of floats reach 1e-8 on a small system", "[solver][small]") {
    const without_double refusal;
    const auto a = times(test::laplacian<double>(9), 1);
    check_reaches(scl::linear_solver(context(), a, "solver=cg precond=none"), a);
}

TEST_CASE("without double precision, each kind of method reaches 1e-8", "[solver]") {
    const without_double refusal;
    const auto definite = times(scl::model_problem<double>("poisson2d:40"), 1);
    for (const char* method : {"", "solver=cg precond=jacobi", "solver=cholesky"})
        check_reaches(scl::linear_solver(context(), definite, method), definite);
    const auto uneven = times(scl::model_problem<double, std::int64_t>("rmat:9"), 1);
    check_reaches(scl::linear_solver(context(), uneven, "solver=bicgstab precond=jacobi"), uneven);
    const auto complex = times(test::hermitian<test::complex_double>("poisson2d:12"), 1);
    check_reaches(scl::linear_solver(context(), complex, "solver=cg precond=none"), complex);
}

TEST_CASE("without double precision, units beyond float's range do not matter", "[solver]") {
    const without_double refusal;
    const auto usual = scl::model_problem<double>("poisson2d:12");
    for (const auto& [of_a, of_x] : {std::pair(1e-80, 1e150), {1e120, 1e-200}, {1e-42, 1.0}}) {
        const auto a = times(usual, of_a);
        check_reaches(scl::linear_solver(context(), a), a, of_x);
    }
    auto penalised = times(usual, 1);
    penalised.values.front() = 1e30;
    check_reaches(scl::linear_solver(context(), penalised), penalised);
    penalised.values.front() = 1e60;
    CHECK_REFUSED(scl::overflow_error, "scale them", scl::linear_solver(context(), penalised));
}

TEST_CASE("a chain that float alone solves to two digits still reaches 1e-8", "[solver]") {
    const without_double refusal;
    // -x'' = 1 has the solution (i + 1) (n - i) / 2.
    constexpr int n = 1000;
    numbers x(n);
    const scl::solve_report report =
        scl::solve(context(), times(test::laplacian<double>(n), 1), numbers(n, 1.0 / 7), x);
    CHECK(report.converged());
    CHECK(report.residual <= 1e-8);
    for (const int i : {0, n / 3, n / 2, n - 1})
        CHECK(std::abs(x[static_cast<std::size_t>(i)] * 2 / ((i + 1) * (n - i)) - 1) < 1e-7);
}

TEST_CASE("without double precision, a system that is too ill-conditioned says so", "[solver]") {
    const without_double refusal;
    const auto a = test::sparse<double>({{1, 1}, {1, 1 + 1e-12}});
    numbers x{0, 0};
    const scl::solve_report report = scl::solve(context(), a, numbers{1, 2}, x);
    CHECK(!report.converged());
    CHECK(!report.advice.empty());
    CHECK(report.residual > 0.1);
}

TEST_CASE("a system from the host keeps to its options, with and without double", "[solver]") {
    std::optional<without_double> refusal;
    if (GENERATE(false, true)) refusal.emplace();
    const scl::context& ctx = context();
    auto a = times(scl::model_problem<double>("poisson2d:20"), 1);
    const numbers b(a.rows, 1.0 / 3);
    const char* const method = "solver=cg precond=none";
    scl::linear_solver solver(ctx, a, method, {.record_history = true});
    numbers x(a.rows);
    const scl::solve_report first = solver.solve(b, x);
    CHECK(first.history.size() == first.iterations + 1);
    const numbers solution = x;
    CHECK(solver.solve(b, x).iterations == 0);
    CHECK(x == solution);

    x.assign(a.rows, 0);
    const scl::solve_report cut =
        scl::solve(ctx, a, b, x, method, {.max_iterations = first.iterations - 5});
    CHECK(cut.status == scl::solve_status::iteration_limit);
    CHECK(cut.iterations == first.iterations - 5);
    x.assign(a.rows, 0);
    const auto until_four = [](std::size_t iterations, double) { return iterations < 4; };
    CHECK(scl::solve(ctx, a, b, x, method, {.monitor = until_four}).status ==
          scl::solve_status::stopped);

    x = solution;
    CHECK(solver.solve(numbers(a.rows, NAN), x).status == scl::solve_status::not_finite);
    CHECK(x == solution);
    CHECK(solver.solve(numbers(a.rows, 0), x).converged());
    CHECK(x == numbers(a.rows, 0));
    CHECK_REFUSED(scl::dimension_error, "not 3 and 400", solver.solve(numbers(3), x));

    const scl::linear_solver earlier = solver;
    const auto later = times(a, 5);
    solver.refresh(later);
    check_reaches(solver, later);
    check_reaches(earlier, a);
    CHECK_REFUSED(scl::invalid_argument, "pattern", solver.refresh(test::laplacian<double>(400)));
}

TEST_CASE("without double precision, factors replace a guess that only seems right", "[direct]") {
    const without_double refusal;
    // A source of 5 V feeds a divider of leakages, whose middle is at 5 / (1 + leak / feed).
    constexpr double feed = 1e-5;
    const auto divider = [](double leak) {
        return test::sparse<double>(
            {{feed, -feed, 0, 1}, {-feed, 1 + feed, -1, 0}, {0, -1, 1 + leak, 0}, {1, 0, 0, 0}});
    };
    for (const char* method : {"tol=1e-4", "solver=lu tol=1e-4"}) {
        const scl::linear_solver solver(context(), divider(4 * feed), method);
        numbers x{5, 2.5, 2.5, -2.5 * feed}; // right for a leak that equals the feed
        CHECK(solver.solve(numbers{0, 0, 0, 5}, x).converged());
        CHECK(std::abs(x[1] - 1) < 0.05);
    }
}

TEST_CASE("without double precision, leakages that float loses are no success", "[direct]") {
    const without_double refusal;
    const test::network sound = test::leaky_grid(60, 1e-4, 0, 1);
    const test::network leaky = test::leaky_grid(60, 1e-12, 0, 1);
    numbers x(sound.currents.size());
    scl::linear_solver solver(context(), sound.matrix());
    CHECK(solver.solve(sound.currents, x).converged());
    CHECK(sound.largest_error(x) < 1e-3);
    solver.refresh(leaky.matrix());
    const scl::solve_report report = solver.solve(leaky.currents, x);
    CHECK_FALSE(report.converged());
    test::check_contains(report.advice, "no double precision");
}

TEST_CASE("a solver in pairs of floats refuses vectors on a device", "[solver]") {
    const auto a = test::laplacian<double>(9);
    const scl::vector<double> b(context(), numbers(a.rows, 1));
    scl::vector<double> x(context(), a.rows);
    const without_double refusal;
    const scl::linear_solver solver(context(), a, "solver=cg precond=none");
    CHECK_REFUSED(scl::invalid_argument, "in host memory", solver.solve(b, x));
    CHECK_REFUSED(scl::invalid_argument, "in host memory", solver(b, x));
}

TEST_CASE("duplicates are summed before a matrix is split into pairs", "[solver]") {
    const without_double refusal;
    const scl::host_csr<double> a{2, 2, {0, 3, 4}, {0, 1, 0, 1}, {1e9 + 0.5, 1, -1e9, 2}};
    numbers x(2);
    CHECK(scl::solve(context(), a, numbers{2.5, 4}, x).converged());
    CHECK(test::distance(x, test::eigen(numbers{1, 2}).eval()) < 1e-7);
}
