// One iteration of a Krylov method: a whole solve from x = 0, over its iterations.
#include "harness.hpp"

namespace bench {
namespace {

struct timed_method {
    krylov method;
    const char* name;
    /// The methods are chaotic in the long run, so x is compared after fewer.
    int checked_iterations;
    int iterations;
};

template <class Value>
prepared_solve<Value> prepare_ours(const scl::context& ctx, const problem<Value>& given,
                                   krylov method, bool optimized) {
    const auto a = upload(ctx, given);
    const auto fast =
        optimized ? std::make_shared<scl::optimized_matrix<Value>>(scl::optimize(*a)) : nullptr;
    const auto b = scl::vector(ctx, given.input).view();
    const auto x = scl::vector<Value>(ctx, given.rows).view();
    const auto m = method == krylov::cg_ic0 ? std::make_shared<scl::ic0<Value>>(*a) : nullptr;
    const auto solve = [=](const auto& matrix, const scl::solve_options& options) {
        if (method == krylov::gmres) return scl::gmres(matrix, b, x, options);
        if (method == krylov::bicgstab) return scl::bicgstab(matrix, b, x, options);
        return m ? scl::cg(matrix, b, x, *m, options) : scl::cg(matrix, b, x, options);
    };
    const auto run = [=](int iterations) {
        const scl::solve_options options{.tolerance = 0,
                                         .max_iterations = static_cast<std::size_t>(iterations),
                                         .restart = gmres_restart,
                                         .warm_start = false};
        const scl::solve_report report = fast ? solve(*fast, options) : solve(*a, options);
        require(report.iterations == options.max_iterations, "the solve stopped early");
    };
    return {run, [x] { return x.to_host(); }};
}

/// `agreed` is the iterate of the first implementation that ran.
template <class Value>
timed_call prepare_solve(const scl::host_csr<Value>& a, const krylov_implementation<Value>& by,
                         const timed_method& timed, std::vector<Value>& agreed) {
    const std::vector<Value> b = random_vector<Value>(a.rows);
    const prepared_solve<Value> solve = by.prepare(problem_of(a, b), timed.method);
    solve.run(timed.checked_iterations);
    const std::vector<Value> x = solve.result();
    if (agreed.empty()) agreed = x;
    require(relative_distance(x, agreed) < std::sqrt(allowed_error<Value>),
            "the implementations disagree");
    return {.enqueue = [=] { solve.run(timed.iterations); }, .parts = timed.iterations};
}

template <class Value>
void add_methods(const scl::context& ctx, const named_matrix& a,
                 const std::vector<timed_method>& methods) {
    std::vector<krylov_implementation<Value>> all;
    for (const bool optimized : {false, true})
        all.push_back(
            {optimized ? "sparsecl-auto" : "sparsecl-csr", [=](const auto& given, krylov method) {
                 return prepare_ours(ctx, given, method, optimized);
             }});
#ifdef WITH_CUSPARSE
    append(all, cusparse_krylov<Value>(ctx.device().name, formats_for(*a.matrix)));
#endif
#ifdef WITH_VIENNACL
    if constexpr (std::same_as<Value, double>)
        if (a.set == "krylov") append(all, viennacl_krylov(ctx.device().id));
#endif
    for (const timed_method& timed : methods) {
        const auto agreed = std::make_shared<std::vector<Value>>();
        for (const krylov_implementation<Value>& by : all)
            add_benchmark(
                scl::detail::join({timed.name, type_suffix<Value>, "/", a.name, "/", by.name}),
                a.set, [=] { return prepare_solve(*a.in<Value>(), by, timed, *agreed); });
    }
}

} // namespace

void add_krylov(const scl::context& ctx, const named_matrix& a) {
    const timed_method cg{krylov::cg, "cg", 10, 200};
    if (a.set == "krylov-ic0")
        return add_methods<double>(ctx, a, {{krylov::cg_ic0, "cg-ic0", 10, 80}});
    if (a.is_brief()) return add_methods<double>(ctx, a, {cg});
    add_methods<double>(ctx, a,
                        {cg,
                         {krylov::bicgstab, "bicgstab", 5, 60},
                         {krylov::gmres, "gmres", 2 * gmres_restart, 3 * gmres_restart}});
    add_methods<float>(ctx, a, {{krylov::cg, "cg", 10, 80}}); // rounding would end a longer solve
}

} // namespace bench
