// CG with algebraic multigrid to a true residual of 1e-8: the set-up, a refresh, and the solve.
#include "amg_problems.hpp"

namespace bench {
namespace {

constexpr double tolerance = 1e-8;

/// A problem on the device, shared by its benchmarks.
struct ours {
    ours(const scl::context& ctx, amg_problem made)
        : host(std::move(made)), a(ctx, host.a), fast(scl::optimize(a)), b(ctx, host.b),
          x(ctx, a.rows()) {
        if (host.coordinates.rows != 0)
            modes = scl::rigid_body_modes(scl::dense_matrix(ctx, host.coordinates));
    }

    template <class Value>
    [[nodiscard]] scl::amg<Value> set_up() const {
        if constexpr (std::same_as<Value, float>)
            return scl::amg(scl::cast<float>(a));
        else
            return modes ? scl::amg(a, *modes, {.block_size = 3}) : scl::amg(a);
    }

    template <class Value>
    [[nodiscard]] std::vector<double> cycle(const scl::amg<Value>& m) const {
        scl::vector<Value> z(a.context(), a.rows());
        m(scl::vector(a.context(), std::vector<Value>(host.b.begin(), host.b.end())), z);
        const std::vector<Value> result = z.to_host();
        return {result.begin(), result.end()};
    }

    template <class M>
    timed_call solve_with(const M& m) {
        const auto solve = [=, this] {
            return scl::cg(fast, b, x, m, {.tolerance = tolerance, .warm_start = false});
        };
        const std::size_t iterations = solve().iterations;
        // The host rounds differently.
        require(host.residual(x.to_host()) < 1.1 * tolerance, "the solve did not converge");
        return {.enqueue = solve, .counters = {{"iterations", static_cast<double>(iterations)}}};
    }

    amg_problem host;
    scl::csr_matrix<double> a;
    scl::optimized_matrix<double> fast;
    scl::vector<double> b;
    scl::vector<double> x;
    std::optional<scl::dense_matrix<double>> modes;
};

using source = std::function<ours&()>;

template <class Value>
void add_ours(const scl::context& ctx, const std::string& name, const source& problem) {
    const auto wait = [ctx] { ctx.finish(); };
    add_benchmark("amg-setup/" + name, "amg", [=]() -> timed_call {
        const auto m = std::make_shared<std::optional<scl::amg<Value>>>(problem().set_up<Value>());
        const scl::amg_summary summary = (*m)->summary();
        return {.enqueue = [=] { *m = problem().set_up<Value>(); },
                .wait = wait,
                .counters = {{"complexity", summary.operator_complexity},
                             {"levels", static_cast<double>(summary.levels.size())},
                             {"rows", static_cast<double>(summary.levels[0].rows)}},
                .reset = [=] { m->reset(), ctx.release_scratch(); }};
    });
    add_benchmark("amg-refresh/" + name, "amg", [=]() -> timed_call {
        const auto m = std::make_shared<scl::amg<Value>>(problem().set_up<Value>());
        const auto refresh_with = [=](const scl::csr_matrix<double>& a) {
            if constexpr (std::same_as<Value, float>)
                m->refresh(scl::cast<float>(a));
            else
                m->refresh(a);
        };
        const auto refresh = [=] { refresh_with(problem().a); };
        // CG would not notice a cycle that is off by a factor.
        refresh_with(doubled(problem().a));
        std::vector<double> half = problem().cycle(*m);
        for (double& element : half) element *= 2;
        refresh();
        require(relative_distance(problem().cycle(*m), half) < 1e-3, "the refresh has no effect");
        problem().solve_with(*m);
        return {refresh, wait};
    });
    add_benchmark("amg-solve/" + name, "amg",
                  [=] { return problem().solve_with(problem().set_up<Value>()); });
}

[[maybe_unused]] void add_peer(const std::string& name, const amg_implementation& peer,
                               const source& problem) {
    const auto prepare = [=] { return peer.prepare(problem().host.given(problem().host.b)); };
    add_benchmark("amg-setup/" + name + peer.name, "amg",
                  [=] { return timed_call{prepare().set_up}; });
    add_benchmark("amg-solve/" + name + peer.name, "amg", [=]() -> timed_call {
        const prepared_amg solver = prepare();
        solver.set_up();
        // It measures its residual in another norm.
        for (double aim = 4 * tolerance; aim > tolerance / 1000; aim /= 2) {
            const double iterations = solver.solve(aim);
            if (problem().host.residual(solver.result()) <= tolerance)
                return {.enqueue = [=] { solver.solve(aim); },
                        .counters = {{"iterations", iterations}}};
        }
        throw refusal("it does not converge");
    });
}

} // namespace

void add_amg(const scl::context& ctx) {
    for (const named_amg_problem& each : amg_problems(ctx)) {
        const std::string& name = each.name;
        const source problem = [=]() -> ours& {
            return operands_named<ours>(each.name,
                                        [&] { return std::make_shared<ours>(ctx, each.make()); });
        };
        add_ours<double>(ctx, name + "/sparsecl-amg", problem);
        add_benchmark("amg-solve/" + name + "/sparsecl-jacobi", "amg", [=] {
            // An isolated vertex leaves a zero on the diagonal.
            const std::vector<double> diagonal = scl::extract_diagonal(problem().a).to_host();
            if (std::count(diagonal.begin(), diagonal.end(), 0) != 0)
                throw refusal("a zero diagonal");
            return problem().solve_with(scl::jacobi(problem().a));
        });
        if (name != "poisson3d:150") continue;
        add_ours<float>(ctx, name + "/sparsecl-float", problem);
#ifdef WITH_VIENNACL
        if (ctx.device().is_gpu) // its sparse product corrupts memory on PoCL
            for (const amg_implementation& peer : viennacl_amg(ctx.device().id))
                add_peer(name + "/", peer, problem);
#endif
    }
}

} // namespace bench
