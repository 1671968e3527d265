// One iteration of conjugate gradients, plain or with IC(0): a whole solve over its iterations.
#include "harness.hpp"

namespace bench {
namespace {

/// After k steps from zero, x is the k-th iterate: its residual has shrunk and is orthogonal to it.
void check_iterate(const problem<double>& given, const std::vector<double>& x, double& first_norm) {
    double r_dot_r = 0;
    double r_dot_x = 0;
    double b_dot_b = 0;
    double b_dot_x = 0;
    for (std::size_t i = 0, k = 0; i < given.rows; ++i) {
        double r = given.input[i];
        for (; k < static_cast<std::size_t>(given.row_offsets[i + 1]); ++k)
            r -= given.values[k] * x[static_cast<std::size_t>(given.columns[k])];
        r_dot_r += r * r;
        r_dot_x += r * x[i];
        b_dot_b += given.input[i] * given.input[i];
        b_dot_x += given.input[i] * x[i];
    }
    require(r_dot_r < b_dot_b && std::abs(r_dot_x) < 1e-6 * b_dot_x, "x is no iterate of CG");
    const double norm = std::sqrt(r_dot_r);
    if (first_norm == 0) first_norm = norm;
    require(std::abs(norm - first_norm) < 0.02 * first_norm, "the implementations disagree");
}

timed_call prepare_solve(const std::string& name, const implementation<double>& by, bool with_ic0,
                         double& first_norm) {
    const auto a = scl::model_problem<double>(name);
    const std::vector<double> b = random_vector<double>(a.rows);
    const problem<double> given{a.rows, a.cols, a.row_offsets, a.columns, a.values, b};
    const prepared<double> solve = by.prepare(given);
    solve.enqueue();
    check_iterate(given, solve.result(), first_norm);
    return {solve.enqueue, solve.wait, {}, cg_iterations(with_ic0)};
}

prepared<double> prepare_ours(const scl::context& ctx, const problem<double>& given, bool optimized,
                              bool with_ic0) {
    const auto a = std::make_shared<scl::csr_matrix<double>>(
        ctx, given.rows, given.cols, given.row_offsets, given.columns, given.values);
    const auto fast =
        optimized ? std::make_shared<scl::optimized_matrix<double>>(scl::optimize(*a)) : nullptr;
    const auto b = scl::vector(ctx, given.input).view();
    const auto x = scl::vector<double>(ctx, given.rows).view();
    const auto m = with_ic0 ? std::make_shared<scl::ic0<double>>(*a) : nullptr;
    const scl::solve_options options{
        .tolerance = 0, .max_iterations = static_cast<std::size_t>(cg_iterations(with_ic0))};
    const auto solve_with = [=](const auto& matrix) {
        scl::fill(x, 0);
        const scl::solve_report report =
            m ? scl::cg(matrix, b, x, *m, options) : scl::cg(matrix, b, x, options);
        require(report.iterations == options.max_iterations, "the solve stopped early");
    };
    const auto solve = [=] { fast ? solve_with(*fast) : solve_with(*a); };
    return {solve, [ctx] { ctx.finish(); }, [x] { return x.to_host(); }};
}

} // namespace

void add_cg(const scl::context& ctx, bool with_ic0) {
    implementations<double> all{
        {"sparsecl-csr",
         [=](const auto& given) { return prepare_ours(ctx, given, false, with_ic0); }},
        {"sparsecl-auto",
         [=](const auto& given) { return prepare_ours(ctx, given, true, with_ic0); }}};
#ifdef WITH_CUSPARSE
    append(all, cusparse_cg(ctx.device().name, with_ic0));
#endif
#ifdef WITH_VIENNACL
    if (!with_ic0) append(all, viennacl_cg(ctx.device().id));
#endif
    for (const char* name : {with_ic0 ? "poisson3d:128" : "poisson3d:200", "poisson2d:128"}) {
        const auto first_norm = std::make_shared<double>();
        for (const implementation<double>& by : all)
            add_benchmark(scl::detail::join({with_ic0 ? "cg-ic0/" : "cg/", name, "/", by.name}),
                          "solve", [=] { return prepare_solve(name, by, with_ic0, *first_norm); });
    }
}

} // namespace bench
