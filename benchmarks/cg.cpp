// One iteration of conjugate gradients without a preconditioner: a whole solve, with its set-up,
// over its iterations.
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

timed_call prepare_solve(const std::string& name, const implementation<double>& by,
                         double& first_norm) {
    const auto a = scl::model_problem<double>(name);
    const std::vector<double> b = random_vector<double>(a.rows);
    const problem<double> given{a.rows, a.cols, a.row_offsets, a.columns, a.values, b};
    const prepared<double> solve = by.prepare(given);
    solve.enqueue();
    check_iterate(given, solve.result(), first_norm);
    return {solve.enqueue, solve.wait, {}, cg_iterations};
}

prepared<double> prepare_ours(const scl::context& ctx, const problem<double>& given,
                              bool optimized) {
    const auto a = std::make_shared<scl::csr_matrix<double>>(
        ctx, given.rows, given.cols, given.row_offsets, given.columns, given.values);
    const auto fast =
        optimized ? std::make_shared<scl::optimized_matrix<double>>(scl::optimize(*a)) : nullptr;
    const auto b = scl::vector(ctx, given.input).view();
    const auto x = scl::vector<double>(ctx, given.rows).view();
    const auto solve = [=] {
        scl::fill(x, 0);
        const scl::solve_options options{.tolerance = 0, .max_iterations = cg_iterations};
        const scl::solve_report report =
            fast ? scl::cg(*fast, b, x, options) : scl::cg(*a, b, x, options);
        require(report.iterations == cg_iterations, "the solve stopped early");
    };
    return {solve, [ctx] { ctx.finish(); }, [x] { return x.to_host(); }};
}

} // namespace

void add_cg(const scl::context& ctx) {
    implementations<double> all{
        {"sparsecl-csr", [ctx](const auto& given) { return prepare_ours(ctx, given, false); }},
        {"sparsecl-auto", [ctx](const auto& given) { return prepare_ours(ctx, given, true); }}};
#ifdef WITH_CUSPARSE
    append(all, cusparse_cg(ctx.device().name));
#endif
#ifdef WITH_VIENNACL
    append(all, viennacl_cg(ctx.device().id));
#endif
    for (const char* name : {"poisson3d:200", "poisson2d:128"}) {
        const auto first_norm = std::make_shared<double>();
        for (const implementation<double>& by : all)
            add_benchmark(scl::detail::join({"cg/", name, "/", by.name}), "solve",
                          [name, by, first_norm] { return prepare_solve(name, by, *first_norm); });
    }
}

} // namespace bench
