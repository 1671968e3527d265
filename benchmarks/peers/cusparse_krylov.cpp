// Loops of cuSPARSE and cuBLAS calls, with A in CSR and in whichever format is fastest for it.
#include "cublas_loops.hpp"
#include "cusparse_triangle.hpp"

#include <chrono>
#include <map>

namespace bench {
namespace {

using namespace cuda;

/// One matrix's, made on first use.
template <class Value>
class operators {
public:
    explicit operators(const suitable& formats) : makers_(operator_makers<Value>(formats)) {}

    const linear_operator<Value>& get(const problem<Value>& given, bool is_fastest) {
        linear_operator<Value>& kept = is_fastest ? fastest_ : usual_;
        if (!kept) kept = is_fastest ? by_trial(given) : makers_.front().make(given);
        return kept;
    }

private:
    [[nodiscard]] linear_operator<Value> by_trial(const problem<Value>& given) const {
        const device_array<Value> x(given.input);
        const device_array<Value> y(given.rows);
        std::map<std::chrono::steady_clock::duration, linear_operator<Value>> by_time;
        for (const operator_maker<Value>& way : makers_) {
            const linear_operator<Value> a = way.make(given);
            const auto time = [&] {
                const auto start = std::chrono::steady_clock::now();
                for (int call = 0; call < 50; ++call) a(x.get(), y.get());
                wait();
                return std::chrono::steady_clock::now() - start;
            };
            by_time[std::min(time(), time())] = a;
        }
        return by_time.begin()->second;
    }

    std::vector<operator_maker<Value>> makers_;
    linear_operator<Value> usual_;
    linear_operator<Value> fastest_;
};

template <class Value>
prepared_solve<Value> prepare_loop(const problem<Value>& given, krylov method,
                                   const linear_operator<Value>& a, bool is_fused) {
    const auto loops = std::make_shared<krylov_loops<Value>>(
        given, a, is_fused, method == krylov::gmres ? gmres_restart + 1 : 4);
    linear_operator<Value> m;
    if constexpr (std::is_same_v<Value, double>)
        if (method == krylov::cg_ic0) m = factor_solves(given);
    const auto run = [=](int iterations) {
        if (method == krylov::gmres)
            loops->gmres(iterations);
        else if (method == krylov::bicgstab)
            loops->bicgstab(iterations);
        else
            loops->cg(iterations, m);
        wait();
    };
    return {run, [loops] { return loops->x.to_host(); }};
}

} // namespace

template <class Value>
std::vector<krylov_implementation<Value>> cusparse_krylov(const std::string& device,
                                                          const suitable& formats) {
    if (!select_device(device)) return {};
    const auto kept = std::make_shared<operators<Value>>(formats);
    std::vector<krylov_implementation<Value>> all;
    for (const bool is_fastest : {false, true})
        for (const bool is_fused : {false, true})
            all.push_back({std::string(is_fastest ? "cusparse-fastest" : "cusparse-csr") +
                               (is_fused ? "-fused" : "-plain"),
                           [=](const problem<Value>& given, krylov method) {
                               return prepare_loop(given, method, kept->get(given, is_fastest),
                                                   is_fused);
                           }});
    return all;
}
template std::vector<krylov_implementation<float>> cusparse_krylov(const std::string&,
                                                                   const suitable&);
template std::vector<krylov_implementation<double>> cusparse_krylov(const std::string&,
                                                                    const suitable&);

} // namespace bench
