// The front door: the survey of a matrix, the choice of a method, its fallbacks and its refresh.
#include "support/grids.hpp"
#include "support/systems.hpp"

#include <sparsecl/solvers/convergence_trend.hpp>

using test::check_contains;
using test::context;
using test::on_device;
using test::sparse;
using numbers = std::vector<double>;

namespace {

/// Solves for a known x from zero, and checks that it is found.
template <class A, class Solve>
scl::solve_report check_finds_x(const A& a, Solve solve, double within = 1e-6) {
    using value = typename A::value_type;
    const std::vector wanted = test::random(5).values<value>(a.cols());
    scl::vector<value> b(context(), a.rows());
    scl::vector<value> x(context(), a.cols());
    scl::multiply(a, scl::vector(context(), wanted), b);
    scl::solve_report report = solve(b, x);
    INFO(report.method << ": " << report.advice);
    CHECK(report.converged());
    CHECK(test::distance(x.to_host(), test::eigen(wanted).eval()) < within);
    return report;
}

scl::solve_report check_solver(const scl::linear_solver<double>& s,
                               const scl::csr_matrix<double>& a) {
    return check_finds_x(a, [&](const auto& b, auto& x) { return s.solve(b, x); });
}

/// The 5-point Laplacian less `shift` times the identity, and with `drift` added to each entry
/// above the diagonal and taken from each below.
scl::csr_matrix<double> grid(int side, double shift, double drift) {
    auto a = scl::model_problem<double>("poisson2d:" + std::to_string(side));
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k) {
            const auto j = static_cast<std::size_t>(a.columns[k]);
            a.values[k] += j == i ? -shift : j > i ? drift : -drift;
        }
    return on_device(a);
}

} // namespace

TEST_CASE("a survey tells symmetry and the signs of the diagonal", "[solver][small]") {
    const auto kind = [](const std::vector<numbers>& rows) {
        return to_string(scl::survey(on_device(sparse(rows))));
    };
    CHECK(kind({{2, 1}, {1 + 1e-15, 3}}) == "symmetric; its diagonal has one sign");
    CHECK(kind({{2, 1}, {1 + 1e-12, -3}}) ==
          "unsymmetric, with a symmetric pattern; its diagonal has both signs");
    CHECK(kind({{0, 1}, {-1, 0}}) == "skew-symmetric; its diagonal has zeros");
    CHECK(kind({{1, 0}, {1, 1}}) == "lower triangular; its diagonal has one sign");
    CHECK(kind({{1, 1, 0}, {0, 1, 0}, {1, 0, 1}}) == "unsymmetric; its diagonal has one sign");
    CHECK(kind({{-1, 0}, {0, 0}}) == "symmetric; its diagonal has one sign");
    CHECK(kind({{1, 2}}) == "rectangular");
    CHECK(!scl::survey(on_device(sparse<double>({{2, 1}, {1 + 1e-15, 3}})), 0).is_symmetric);
    // A penalty on the diagonal does not hide that the other rows differ.
    CHECK(!scl::survey(on_device(sparse<double>({{1e30, 1}, {2, 3}}))).is_symmetric);
}

TEMPLATE_LIST_TEST_CASE("solve chooses by the matrix, and finds x", "[solver]",
                        test::solver_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    const double within = scl::detail::tag_of<value>.needs_fp64() ? 1e-6 : 1e-2;
    const auto method_for = [&](const scl::host_csr<value, index>& host) {
        const auto a = on_device(host);
        return check_finds_x(
                   a, [&](const auto& b, auto& x) { return scl::solve(a, b, x); }, within)
            .method;
    };
    const auto of = [](const std::vector<std::vector<value>>& rows) {
        return sparse<value, index>(rows);
    };
    CHECK(method_for(test::hermitian<value, index>("poisson2d:12")) == "solver=cg precond=amg");
    CHECK(method_for(of({{4, 2}, {1, 3}})) == "solver=bicgstab precond=ilu0");
    check_contains(method_for(of({{0, 2}, {1, 0}})), "precond=direct");
    check_contains(method_for(of({{1, 1, 0}, {1, 1, 2}, {0, 1, 1}})), "precond=direct");
    CHECK(method_for(of({{1, 2}, {3, 4}, {5, 7}})) == "solver=lsqr precond=none");
    if constexpr (scl::detail::is_complex<value>) // symmetric, and so not Hermitian
        CHECK(method_for(of({{4, {0, 1}}, {{0, 1}, 3}})) == "solver=bicgstab precond=amg");
}

TEST_CASE("settings make the same solve as the classes that they name", "[solver]") {
    const auto a = grid(16, 0, 0);
    const numbers b = test::random(1).values<double>(a.rows());
    const auto by = [&](const char* text) {
        auto found = test::solve(scl::solve, a, b, scl::settings(text));
        CHECK(found.converged());
        CHECK(test::solve(scl::solve, a, b, scl::settings(found.method)).x == found.x);
        return found.x;
    };
    CHECK(by("solver=gmres restart=3 precond=amg precond.sweeps=1 tol=1e-5") ==
          test::solve(scl::gmres, a, b, scl::amg(a, {.sweeps = 1}),
                      scl::solve_options{.tolerance = 1e-5, .restart = 3})
              .x);
    CHECK(by("precond=jacobi") == test::solve(scl::cg, a, b, scl::jacobi(a)).x);
    CHECK(by("precond=ic0 precond.shift=0.1") ==
          test::solve(scl::cg, a, b, scl::ic0(a, {.shift = 0.1})).x);
    CHECK(by("precond=amg precond.smoother=ilu0") ==
          test::solve(scl::cg, a, b, scl::amg(a, {.smoother = scl::amg_smoother::ilu0})).x);
}

TEST_CASE("nested parts solve, and follow a refresh", "[solver]") {
    const std::string text =
        GENERATE("", "precond=cg precond.tol=0.1 precond.precond=ssor", "mixed precond=cg",
                 "solver=lsqr precond=jacobi", "solver=lsqr precond=ic0 precond.shift=0.5",
                 "precond=amg precond.smoother=ssor precond.smoother.weight=1.2 precond.cycle=w "
                 "precond.coarsest-rows=20",
                 "precond=amg precond.coarsest=cg precond.coarsest.precond=jacobi");
    INFO(text);
    auto a = grid(12, -1, 0);
    scl::linear_solver s(a, text + " tol=1e-10");
    const scl::linear_solver before = s;
    const std::size_t iterations = check_solver(s, a).iterations;
    a.refresh(scl::add(1e3, a, 0, a));
    s.refresh(a);
    CHECK(check_solver(s, a).iterations <= iterations + 1);
    check_solver(before, grid(12, -1, 0));
    CHECK_REFUSED(scl::invalid_argument, "same pattern", s.refresh(grid(11, 0, 0)));
    check_solver(s, a);
}

TEST_CASE("a refresh chooses again if the values call for another method", "[solver]") {
    scl::linear_solver s(grid(12, 0, 0));
    CHECK(s.method() == "solver=cg precond=amg");
    s.refresh(grid(12, 0, 0.5));
    CHECK(check_solver(s, grid(12, 0, 0.5)).method == "solver=bicgstab precond=amg");

    auto a = on_device(sparse<double>({{2, 1, 0}, {1, 1, 2}, {0, 1, 1}}));
    s = scl::linear_solver(a);
    scl::linear_solver named(a, "precond=ilu0");
    const auto before = a.clone();
    a.set_values(numbers{1, 1, 1, 1, 2, 1, 1}); // whose second pivot is zero
    s.refresh(a);
    check_contains(check_solver(s, a).method, "direct");
    CHECK_REFUSED(scl::pivot_error, "raise `precond.shift`", named.refresh(a));
    check_solver(named, before);
}

TEST_CASE("a method that will fail is dropped early, and its successor is kept", "[solver]") {
    // Strongly indefinite, so that BiCGStab with ILU(0) gets nowhere.
    const auto a = grid(40, 1.3, 0.01);
    std::vector<std::string> tried;
    std::size_t all_iterations = 0;
    const scl::linear_solver s(
        a, {},
        {.tolerance = 1e-10,
         .monitor = [&](std::size_t, double) { return ++all_iterations != 0; },
         .log =
             [&](scl::solve_event event, std::string_view text) {
                 if (event == scl::solve_event::trying) tried.emplace_back(text);
             }});
    const std::vector copies(1, s);
    check_contains(check_solver(s, a).method, "precond=direct");
    CHECK(copies[0].method() == "solver=bicgstab precond=ilu0");
    CHECK((tried.size() == 2 && tried[0] == "solver=bicgstab precond=ilu0"));
    CHECK(all_iterations < 250);

    all_iterations = 0;
    CHECK(check_solver(s, a).iterations == all_iterations);
    CHECK(tried.size() == 2);
}

TEST_CASE("a forecast keeps a slow method that is on course", "[solver]") {
    const scl::solve_options options;
    const scl::vector<double> x(context(), 10'000);
    const scl::detail::linear_system system{options, scl::detail::method_kind::general,
                                            scl::detail::range_of(x), scl::detail::range_of(x)};
    const auto dropped_after = [&](auto estimate) {
        scl::detail::convergence_trend trend(system, 1);
        std::size_t k = 0;
        for (; k < 10'000 && trend.latest() > 1e-8 && !trend.will_miss(1e-8, 10'000 - k); ++k)
            trend.note(estimate(static_cast<double>(k)));
        return trend.latest() > 1e-8 ? k : 0;
    };
    CHECK(dropped_after([](double k) { return std::pow(1e-8, k / 5000); }) == 0);
    CHECK(dropped_after([](double k) {
              return 100 * std::pow(1e-8, k / 2000) * std::exp(2 * std::sin(k));
          }) == 0);
    CHECK(dropped_after([](double k) { return std::pow(1e-8, k / 20'000); }) == 100);
    CHECK(dropped_after([](double k) { return 1e-4 + std::pow(0.5, k); }) == 100);
}

TEST_CASE("a failed solve returns its best x with advice", "[solver]") {
    test::linear_problem s = test::neumann_grid(6);
    s.b[0] = 1; // out of reach: the least residual is 1/6
    const auto a = on_device(s.a);
    auto found = test::solve(scl::solve, a, s.b);
    CHECK((!found.converged() && found.residual < 1.05 / 6 && found.history.empty()));
    CHECK(std::abs(test::relative_residual(s.a, s.b, found.x) - found.residual) < 1e-6);
    check_contains(found.advice, "singular");
    CHECK(!test::solve(scl::solve, a, s.b,
                       scl::settings("precond=gmres precond.mixed max-iterations=30"))
               .converged());

    found = test::solve(scl::solve, grid(12, 0, 0), numbers(144, 1),
                        scl::solve_options{.max_iterations = 2, .record_history = true});
    CHECK((found.status == scl::solve_status::iteration_limit && found.history.size() == 3));
    check_contains(found.advice, "`max-iterations`");
    found = test::solve(scl::solve, a, s.b,
                        scl::solve_options{.monitor = [](std::size_t, double) { return false; }});
    CHECK((found.status == scl::solve_status::stopped && found.iterations == 1));
    s.b[1] = std::nan("");
    found = test::solve(scl::solve, a, s.b);
    CHECK((found.status == scl::solve_status::not_finite && found.x == numbers(36)));
}

TEST_CASE("a linear_solver takes several right sides, and serves as a preconditioner", "[solver]") {
    const auto a = grid(12, 0, 0);
    const scl::linear_solver s(scl::ell_matrix<double>(a), "tol=1e-10");
    const scl::dense_matrix<double> wanted(context(), 144, 3, test::random(1).values<double>(432));
    scl::dense_matrix<double> x(context(), 144, 3);
    scl::multiply(a, wanted, x);
    const std::vector reports = s.solve(x, x);
    CHECK((reports.size() == 3 && reports[2].converged()));
    CHECK(test::distance(x.to_host().values, test::eigen(wanted.to_host().values).eval()) < 1e-8);
    CHECK(test::solve(scl::fgmres, a, numbers(144, 1), s).iterations == 1);

    scl::vector<double> wrong(context(), numbers(5, 7));
    CHECK_REFUSED(scl::dimension_error, "144 equations", s.solve(x.column(0), wrong));
    CHECK_REFUSED(scl::dimension_error, "cannot take", s.solve(x, x.view(0, 0, 144, 2)));
    CHECK_REFUSED(scl::invalid_argument, "for amg", scl::linear_solver(a, wanted, "precond=ilu0"));
    CHECK(wrong.to_host() == numbers(5, 7));

    const auto none = on_device(scl::host_csr<double>{});
    CHECK(test::solve(scl::solve, none, numbers()).converged());
}

TEST_CASE("near-null vectors and a named coarsest solver are used, or refused", "[solver]") {
    const scl::dense_matrix<double> ones(context(), 144, 1, numbers(144, 1));
    const auto drifting = grid(12, 0, 0.1);
    CHECK(check_solver(scl::linear_solver(drifting, ones), drifting).method ==
          "solver=bicgstab precond=amg");
    CHECK_REFUSED(scl::invalid_argument, "which this matrix needs",
                  scl::linear_solver(grid(12, 4, 0), ones));

    const auto a = grid(12, 0, 0);
    const scl::linear_solver s(
        a, "precond=amg precond.max-levels=1 precond.coarsest=cg precond.coarsest.tol=1e-12");
    CHECK(check_solver(s, a).iterations == 1);
}

TEST_CASE("a direct solver takes over once it will be quicker than the iteration", "[solver]") {
    // A plate's equation, on which multigrid is slow but sure.
    const auto a = scl::multiply(grid(40, 0, 0), grid(40, 0, 0));
    const auto slow = test::solve(scl::solve, a, numbers(1600, 1), scl::settings("precond=amg"));
    REQUIRE((slow.converged() && slow.iterations > 60));
    std::string log;
    const scl::linear_solver s(
        a, {}, {.log = [&](scl::solve_event, std::string_view text) { log += text; }});
    check_contains(s.method(), "solver=cg precond=amg");
    CHECK(check_solver(s, a).method == "solver=fgmres precond=direct");
    check_contains(log, "a direct solver will be quicker");
}

TEST_CASE("incomplete factors stand in where complete ones do not fit", "[solver]") {
    std::vector<int> order(3600);
    std::iota(order.begin(), order.end(), 0);
    const scl::vector columns(context(), order);
    std::rotate(order.begin(), order.begin() + 7, order.end()); // so that the diagonal is zero
    const auto host =
        scl::permute(grid(60, 0, 0), scl::vector(context(), order), columns).to_host();
    scl::device_info small = context().device();
    small.memory_bytes = scl::lu(on_device(host)).summary().factor_bytes;
    const scl::csr_matrix a(test::context_with(small, test::tuning()), host);
    const auto found = test::solve(scl::solve, a, numbers(3600, 1));
    CHECK(test::relative_residual(host, numbers(3600, 1), found.x) < 1e-8);
    check_contains(found.method, "precond=ilut");
    CHECK_REFUSED(scl::out_of_memory, "hold the factors", scl::linear_solver(a, "solver=lu"));
}

TEST_CASE("a direct solver that is named goes to rounding, and says what stops it", "[solver]") {
    auto a = grid(12, 0, 0);
    for (const std::string name :
         {"direct", "cholesky", "ldlt", "lu mixed ordering=minimum-degree"}) {
        scl::linear_solver s(a, "solver=" + name);
        s.refresh(grid(12, -1, 0));
        const scl::solve_report report = check_solver(s, grid(12, -1, 0));
        CHECK((report.backward_error < 1e-14 && report.residual < 1e-14));
    }
    CHECK_REFUSED(scl::pivot_error, "use ldlt",
                  scl::linear_solver(grid(12, 1, 0), "solver=cholesky"));
    check_solver(scl::linear_solver(grid(12, 1, 0), "solver=direct"), grid(12, 1, 0));
    check_solver(scl::linear_solver(a, "precond=amg precond.coarsest=cholesky"), a);
    check_contains(
        test::solve(scl::solve, a, numbers(144, 0.1), scl::settings("solver=lu tol=1e-30")).advice,
        "loosen");

    test::linear_problem s = test::neumann_grid(6);
    s.b[0] = 1;
    a = on_device(s.a);
    check_contains(test::solve(scl::solve, a, s.b, scl::settings("solver=direct")).advice,
                   "singular to working precision at row");
    s.b[7] = -1;
    const auto found =
        test::solve(scl::solve, a, s.b, scl::settings("solver=direct null-space=constants"));
    CHECK((found.converged() && test::relative_residual(s.a, s.b, found.x) < 1e-13));
    CHECK(std::abs(test::eigen(found.x).sum()) < 1e-13);
}

TEST_CASE("a guess that only seems right is not kept where factors are at hand", "[direct]") {
    // A source of 5 V feeds a divider of leakages, whose middle is at 5 / (1 + leak / 1e-9).
    const auto divider = [](double leak) {
        return on_device(sparse<double>(
            {{1e-9, -1e-9, 0, 1}, {-1e-9, 1 + 1e-9, -1, 0}, {0, -1, 1 + leak, 0}, {1, 0, 0, 0}}));
    };
    constexpr std::size_t sides = 4;
    numbers sources(4 * sides);
    std::fill(sources.end() - sides, sources.end(), 5);
    const scl::dense_matrix<double> b(context(), 4, sides, sources);
    scl::dense_matrix<double> x(context(), 4, sides);
    scl::linear_solver solver(divider(1e-9));
    (void)solver.solve(b, x);
    solver.refresh(divider(4e-9));
    CHECK(solver.solve(b.column(0), x.column(0)).converged());
    CHECK(std::abs(x.to_host()(1, 0) - 1) < 1e-6);
    CHECK(solver.solve(b, x).back().converged());
    CHECK(std::abs(x.to_host()(1, sides - 1) - 1) < 1e-6);
}
