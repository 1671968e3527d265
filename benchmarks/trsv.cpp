// Triangular solves, their analysis, and ILU(0).
#include "harness.hpp"

#include <sparsecl/opencl/context_state.hpp>

namespace bench {
namespace {

template <class Value>
struct operands {
    operands(const scl::context& /*ctx*/, const named_matrix& named)
        : host(named.in<Value>()), b(random_vector<Value>(host->rows)),
          whole(problem_of(*host, b)), parts{triangle_of(whole, false), triangle_of(whole, true)} {}

    std::shared_ptr<const scl::host_csr<Value>> host;
    std::vector<Value> b;
    problem<Value> whole;
    std::array<triangle_of<Value>, 2> parts;
};

bool has_full_diagonal(const scl::host_csr<double>& a) {
    const problem<double> given = problem_of(a, a.values);
    for (std::size_t i = 0; i < a.rows; ++i)
        if (given.element(i, i) == 0) return false;
    return a.rows == a.cols;
}

template <class Value>
void check_solution(const problem<Value>& given, const std::vector<Value>& x) {
    for (std::size_t i = 0; i < given.rows; ++i) {
        double residual = given.input[i];
        double size = residual;
        for (std::size_t k = given.begin(i); k < given.begin(i + 1); ++k) {
            const double term = given.values[k] * x[static_cast<std::size_t>(given.columns[k])];
            residual -= term;
            size += std::abs(term);
        }
        if (!(std::abs(residual) <= allowed_error<Value> * size))
            require(false, "wrong in row " + std::to_string(i));
    }
}

/// L U must equal A at a thousand of its entries.
void check_factors(const problem<double>& a, const std::vector<double>& values) {
    const problem<double> lu{a.rows, a.cols, a.row_offsets, a.columns, values, a.input};
    for (std::size_t i = 0; i < a.rows; i += a.rows / 1000 + 1) {
        const std::size_t entry = a.begin(i) + i % (a.begin(i + 1) - a.begin(i));
        const auto j = static_cast<std::size_t>(a.columns[entry]);
        double residual = a.values[entry];
        double size = 0;
        for (std::size_t at = a.begin(i); at < a.begin(i + 1); ++at) {
            const auto k = static_cast<std::size_t>(a.columns[at]);
            const double term =
                k > std::min(i, j) ? 0 : (k == i ? 1 : values[at]) * lu.element(k, j);
            residual -= term;
            size += std::abs(term);
        }
        if (!(std::abs(residual) <= 1e-12 * size))
            require(false, "wrong in row " + std::to_string(i));
    }
}

template <class Value>
prepared<Value> prepare_solve(const scl::context& ctx, const problem<Value>& given,
                              scl::triangle part, bool times_analysis) {
    const auto a = upload(ctx, given);
    const scl::triangular_solver solver(*a, part);
    const auto b = scl::vector(ctx, given.input).view();
    const auto x = scl::vector<Value>(ctx, given.rows).view();
    return {[=] { times_analysis ? (void)scl::triangular_solver(*a, part) : solver.solve(b, x); },
            [ctx] { ctx.finish(); },
            [=] {
                solver.solve(b, x);
                return x.to_host();
            }};
}

template <class Format>
prepared<double> prepare_in_place(const scl::context& ctx, const problem<double>& given) {
    const scl::triangular_solver solver(Format(upload(ctx, given)->clone()), scl::triangle::lower,
                                        scl::diagonal::stored, {.in_place = true});
    const auto b = scl::vector(ctx, given.input).view();
    const auto x = scl::vector<double>(ctx, given.rows).view();
    return {[=] { solver.solve(b, x); }, [ctx] { ctx.finish(); }, [x] { return x.to_host(); }};
}

/// A refresh also checks the pivots, and leaves both triangles ready to solve.
prepared<double> prepare_factors(const scl::context& ctx, const problem<double>& given) {
    const auto a = upload(ctx, given);
    const auto m = std::make_shared<scl::ilu0<double>>(doubled(*a));
    return {[=] { m->refresh(*a); }, [ctx] { ctx.finish(); },
            [m] { return m->factors().to_host().values; }};
}

/// As on a device whose groups cannot even poll for each other's results.
scl::context without_waiting(const scl::context& ctx) {
    using namespace scl::detail;
    device_tuning shapes = tuning_of(ctx);
    shapes.groups_may_wait = false;
    shapes.narrow_level = 0;
    return access::wrap<scl::context>(
        std::make_shared<context_state>(ctx.device(), shapes, disk_cache::from_environment()));
}

template <class Value, class Choose, class Check>
void add_all(const scl::context& ctx, const named_matrix& a, const std::string& operation,
             const implementations<Value>& all, Choose choose, Check check) {
    for (const implementation<Value>& by : all)
        add_benchmark(operation + type_suffix<Value> + "/" + a.name + "/" + by.name, a.set,
                      [=]() -> timed_call {
                          const auto on = operands_for<operands<Value>>(ctx, a);
                          const prepared<Value> call = by.prepare(choose(*on));
                          call.enqueue();
                          check(choose(*on), call.result());
                          return {call.enqueue, call.wait};
                      });
}

/// With a context `by_levels`, the slower ways are timed too.
template <class Value>
void add_solves(const scl::context& ctx, const named_matrix& a, scl::triangle part,
                bool times_analysis, const scl::context* by_levels = nullptr) {
    const bool is_upper = part == scl::triangle::upper;
    const auto ours = [=](const scl::context& on) {
        return [=](const problem<Value>& given) {
            return prepare_solve(on, given, part, times_analysis);
        };
    };
    implementations<Value> all{{"sparsecl-csr", ours(ctx)}};
    if (by_levels != nullptr) all.push_back({"sparsecl-levels", ours(*by_levels)});
#ifdef WITH_CUSPARSE
    append(all, cusparse_trsv<Value>(ctx.device().name, is_upper, times_analysis));
#endif
#ifdef WITH_VIENNACL
    if constexpr (std::same_as<Value, double>)
        if (by_levels != nullptr && !is_upper) append(all, viennacl_trsv(ctx.device().id));
#endif
    add_all(
        ctx, a,
        scl::detail::join({"trsv", is_upper ? "-upper" : "", times_analysis ? "-analysis" : ""}),
        all, [=](const operands<Value>& on) { return on.parts[is_upper ? 1 : 0].given(); },
        check_solution<Value>);
}

} // namespace

void add_trsv(const scl::context& ctx, const std::vector<named_matrix>& matrices) {
    const scl::context by_levels = without_waiting(ctx);
    implementations<double> factorisations{
        {"sparsecl-csr", [ctx](const auto& given) { return prepare_factors(ctx, given); }}};
#ifdef WITH_CUSPARSE
    append(factorisations, cusparse_ilu0(ctx.device().name));
#endif
    implementations<double> in_place;
    for_each_core_format([&]<class Format>(const char* name, std::type_identity<Format>) {
        in_place.push_back({name, std::bind_front(prepare_in_place<Format>, ctx)});
    });
    for (const named_matrix& a : matrices) {
        if (!has_full_diagonal(*a.matrix)) continue;
        if (a.set == "mesh")
            add_all(
                ctx, a, "trsv-in-place", in_place,
                [](const operands<double>& on) { return on.parts[0].given(); },
                check_solution<double>);
        if (a.is_brief()) {
            add_solves<double>(ctx, a, scl::triangle::lower, false);
            continue;
        }
        for (const scl::triangle part : {scl::triangle::lower, scl::triangle::upper}) {
            add_solves<double>(ctx, a, part, false, &by_levels);
            add_solves<double>(ctx, a, part, true);
        }
        add_all(
            ctx, a, "ilu0", factorisations, [](const operands<double>& on) { return on.whole; },
            check_factors);
        if (a.set != "real") add_solves<float>(ctx, a, scl::triangle::lower, false);
    }
}

} // namespace bench
