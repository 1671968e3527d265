// One iteration of CG with Jacobi through linear_solver, and its set-up, in the numbering that a
// system comes in and in a random one.
#include "harness.hpp"
#include "variations.hpp"

namespace bench {
namespace {

constexpr int checked_iterations = 10;
constexpr int timed_iterations = 200;

double dot(const std::vector<double>& u, const std::vector<double>& v) {
    return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
}

std::vector<double> iterate_on_host(const scl::host_csr<double>& a, std::vector<double> r) {
    const std::vector<double> inverse = problem_of(a, r).inverse_diagonal();
    std::vector<double> x(a.rows);
    std::vector<double> z(a.rows);
    std::vector<double> p(a.rows);
    double rho = 1;
    for (int iteration = 0; iteration < checked_iterations; ++iteration) {
        for (std::size_t i = 0; i < a.rows; ++i) z[i] = inverse[i] * r[i];
        const double old_rho = std::exchange(rho, dot(r, z));
        for (std::size_t i = 0; i < a.rows; ++i) p[i] = z[i] + rho / old_rho * p[i];
        const std::vector<double> q = problem_of(a, p).product();
        const double alpha = rho / dot(p, q);
        for (std::size_t i = 0; i < a.rows; ++i) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
        }
    }
    return x;
}

/// b is A times a rough vector. Its residual falls from the start, so a solver that returns nothing
/// worse than its guess returns the last iterate.
std::vector<double> right_side(const scl::host_csr<double>& a) {
    std::vector<double> x = random_vector<double>(a.rows);
    for (double& element : x) element -= 1;
    return problem_of(a, x).product();
}

struct known_system {
    explicit known_system(scl::host_csr<double> matrix)
        : a(std::move(matrix)), b(right_side(a)), iterate(iterate_on_host(a, b)) {}

    void check(const prepared_solve<double>& solve) const {
        solve.run(checked_iterations);
        require(relative_distance(solve.result(), iterate) < 1e-6, "a wrong iterate");
    }

    scl::host_csr<double> a;
    std::vector<double> b;
    std::vector<double> iterate;
};
using source = std::function<const known_system&()>;

scl::linear_solver<double> set_up(const scl::csr_matrix<double>& a, int iterations) {
    return scl::linear_solver<double>(a, "solver=cg precond=jacobi",
                                      {.tolerance = 0,
                                       .max_iterations = static_cast<std::size_t>(iterations),
                                       .warm_start = false});
}

/// A solver is set up for each number of iterations, when that is first asked for.
prepared_solve<double> prepare_ours(const scl::context& ctx, const problem<double>& given) {
    const auto a = upload(ctx, given);
    const auto b = scl::vector(ctx, given.input).view();
    const auto x = scl::vector<double>(ctx, given.rows).view();
    const auto solvers = std::make_shared<std::map<int, scl::linear_solver<double>>>();
    const auto run = [=](int iterations) {
        if (!solvers->contains(iterations)) solvers->emplace(iterations, set_up(*a, iterations));
        const std::size_t done = solvers->at(iterations).solve(b, x).iterations;
        require(done == static_cast<std::size_t>(iterations), "the solve stopped early");
    };
    return {run, [x] { return x.to_host(); }};
}

timed_call prepare_iteration(const known_system& system, const krylov_implementation<double>& by) {
    const prepared_solve<double> solve =
        by.prepare(problem_of(system.a, system.b), krylov::cg_jacobi);
    system.check(solve);
    solve.run(timed_iterations);
    // A solver that broke down on the way might be quick.
    require(relative_distance(problem_of(system.a, solve.result()).product(), system.b) < 0.5,
            "the residual has not fallen");
    return {.enqueue = [=] { solve.run(timed_iterations); }, .parts = timed_iterations};
}

/// From a CSR matrix on the device of which nothing is known yet.
timed_call prepare_set_up(const scl::context& ctx, const source& system) {
    system().check(prepare_ours(ctx, problem_of(system().a, system().b)));
    const auto a = std::make_shared<scl::csr_matrix<double>>(ctx, system().a);
    const auto solver = std::make_shared<std::optional<scl::linear_solver<double>>>();
    return {.enqueue = [=] { *solver = set_up(*a, timed_iterations); },
            .wait = [ctx] { ctx.finish(); },
            .reset =
                [=] {
                    solver->reset();
                    *a = {ctx, system().a};
                    ctx.finish();
                }};
}

void add_system(const scl::context& ctx, const named_matrix& a, variation how) {
    const std::string name = a.name + suffix_of(how);
    const source system = [=]() -> const known_system& {
        return operands_named<known_system>(
            name, [&] { return std::make_shared<known_system>(varied(*a.matrix, how)); });
    };
    std::vector<krylov_implementation<double>> all{
        {"sparsecl-auto", [ctx](const auto& given, krylov) { return prepare_ours(ctx, given); }}};
#ifdef WITH_CUSPARSE
    if (how == variation::none && a.set != "numbering")
        append(all, cusparse_krylov<double>(ctx.device().name, formats_for(*a.matrix)));
#endif
    for (const krylov_implementation<double>& by : all)
        add_benchmark("cg-jacobi/" + name + "/" + by.name, a.set,
                      [=] { return prepare_iteration(system(), by); });
    add_benchmark("cg-jacobi-setup/" + name + "/sparsecl-auto", a.set,
                  [=] { return prepare_set_up(ctx, system); });
}

/// An indefinite one would fail its checks.
bool looks_definite(const scl::host_csr<double>& a) {
    const problem<double> given = problem_of(a, a.values);
    for (std::size_t i = 0; i < a.rows; ++i)
        if (!(given.element(i, i) > 0)) return false;
    return given.is_symmetric();
}

} // namespace

void add_jacobi(const scl::context& ctx, const named_matrix& a) {
    if (!looks_definite(*a.matrix)) return;
    add_system(ctx, a, variation::none);
    if (a.set != "real") add_system(ctx, a, variation::renumbered);
}

} // namespace bench
