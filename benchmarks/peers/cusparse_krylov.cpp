// Loops of cuSPARSE and cuBLAS calls, with A in CSR and in whichever format is fastest for it.
#include "cublas_loops.hpp"
#include "cusparse_triangle.hpp"

#include <iostream>

namespace bench {
namespace {

using namespace cuda;

/// What each of `ways` makes, by the time of a call. One that cannot run is named and left out.
template <class Value, class Way>
auto by_trial(const std::vector<Way>& ways, const problem<Value>& given) {
    const device_array<Value> x(given.input);
    const device_array<Value> y(given.rows);
    std::map<std::chrono::steady_clock::duration, decltype(ways[0].make(given))> by_time;
    for (const Way& way : ways) try {
            const auto made = way.make(given);
            by_time.emplace(trial_time([&] { made(x.get(), y.get()); }), made);
        } catch (const std::runtime_error& reason) {
            std::cerr << "The trial leaves out " << way.name << ": " << reason.what() << '\n';
        }
    return by_time;
}

/// One matrix's, made on first use.
template <class Value>
class operators {
public:
    explicit operators(const suitable& formats) : makers_(operator_makers<Value>(formats)) {}

    const ordered_operator<Value>& get(const problem<Value>& given, krylov method,
                                       bool is_fastest) {
        if (!usual_.apply) usual_ = makers_.front().make(given);
        if (!is_fastest) return usual_;
        // Incomplete factors depend on the order of the rows.
        if (!fastest_.apply)
            for (const auto& [time, a] : by_trial(makers_, given))
                if (!fastest_.apply && (method != krylov::cg_ic0 || a.order.is_given()))
                    fastest_ = a;
        return fastest_.apply ? fastest_ : usual_;
    }

private:
    std::vector<operator_maker<Value>> makers_;
    ordered_operator<Value> usual_;
    ordered_operator<Value> fastest_;
};

template <class Value>
linear_operator<Value> jacobi(const problem<Value>& given, const row_order& order) {
    return [inverse = device_array(order.applied(given.inverse_diagonal())),
            kernel = loop_kernel<Value>("multiply"), n = static_cast<int>(given.rows)](
               Value* r, Value* z) { launch(kernel, n, n, inverse.get(), r, z); };
}

linear_operator<double> fastest_solve(const problem<double>& factors, bool is_upper) {
    const auto ways = triangle_ways<double>(is_upper, !is_upper);
    const triangle_of part(factors, is_upper);
    const auto by_time = by_trial(ways, part.given());
    return by_time.empty() ? ways.front().make(part.given()) : by_time.begin()->second;
}

/// z = U^-1 L^-1 r, which for a symmetric matrix is IC(0). Each factor is stored by rows, because
/// a transposed solve is slower.
linear_operator<double> factor_solves(const problem<double>& given) {
    incomplete_lu lu(given, CUSPARSE_SOLVE_POLICY_USE_LEVEL);
    lu.factorise();
    const std::vector<double> values = lu.factors.to_host();
    const problem<double> factors{given.rows,    given.cols, given.row_offsets,
                                  given.columns, values,     given.input};
    return [lower = fastest_solve(factors, false), upper = fastest_solve(factors, true),
            between = device_array<double>(given.rows)](double* r, double* z) {
        lower(r, between.get());
        upper(between.get(), z);
    };
}

struct loop_form {
    const char* name;
    bool is_fastest;
    bool is_fused;
    bool is_graph;
};

template <class Value>
prepared_solve<Value> prepare_loop(const problem<Value>& given, krylov method,
                                   const ordered_operator<Value>& a, const loop_form& form) {
    const auto loops =
        std::make_shared<krylov_loops<Value>>(a.order.applied(given.input), a.apply, form.is_fused,
                                              method == krylov::gmres ? gmres_restart + 1 : 4);
    linear_operator<Value> m;
    if (method == krylov::cg_jacobi) m = jacobi(given, a.order);
    if constexpr (std::is_same_v<Value, double>)
        if (method == krylov::cg_ic0) m = factor_solves(given);
    const auto enqueue = [=](int iterations) {
        if (method == krylov::gmres)
            loops->gmres(iterations);
        else if (method == krylov::bicgstab)
            loops->bicgstab(iterations);
        else
            loops->cg(iterations, m);
    };
    enqueue(1);
    const auto graphs = std::make_shared<std::map<int, std::function<void()>>>();
    const auto run = [=](int iterations) {
        if (form.is_graph && !graphs->contains(iterations))
            graphs->emplace(iterations, captured([&] { enqueue(iterations); }));
        form.is_graph ? graphs->at(iterations)() : enqueue(iterations);
        wait();
    };
    return {run, [loops, order = a.order] { return order.undone(loops->x.to_host()); }};
}

} // namespace

template <class Value>
std::vector<krylov_implementation<Value>> cusparse_krylov(const std::string& device,
                                                          const suitable& formats) {
    if (!select_cusparse(device)) return {};
    const auto kept = std::make_shared<operators<Value>>(formats);
    std::vector<krylov_implementation<Value>> all;
    for (const loop_form form : {loop_form{"cusparse-csr-plain", false, false, true},
                                 {"cusparse-csr-fused", false, true, true},
                                 {"cusparse-fastest-plain", true, false, true},
                                 {"cusparse-fastest-fused", true, true, true},
                                 {"cusparse-fastest-no-graph", true, true, false}})
        all.push_back({form.name, [=](const problem<Value>& given, krylov method) {
                           return prepare_loop(given, method,
                                               kept->get(given, method, form.is_fastest), form);
                       }});
    return all;
}
template std::vector<krylov_implementation<float>> cusparse_krylov(const std::string&,
                                                                   const suitable&);
template std::vector<krylov_implementation<double>> cusparse_krylov(const std::string&,
                                                                    const suitable&);

} // namespace bench
