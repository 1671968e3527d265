// Loops of cuSPARSE and cuBLAS calls, with A in CSR and in whichever format is fastest for it.
#include "cublas_loops.hpp"
#include "cusparse_triangle.hpp"

#include <chrono>
#include <map>

namespace bench {
namespace {

using namespace cuda;

/// One matrix's, made on first use.
class operators {
public:
    explicit operators(const suitable& formats) : makers_(operator_makers<double>(formats)) {}

    const linear_operator<double>& get(const problem<double>& given, bool is_fastest) {
        linear_operator<double>& kept = is_fastest ? fastest_ : usual_;
        if (!kept) kept = is_fastest ? by_trial(given) : makers_.front().make(given);
        return kept;
    }

private:
    [[nodiscard]] linear_operator<double> by_trial(const problem<double>& given) const {
        const device_array<double> x(given.input);
        const device_array<double> y(given.rows);
        std::map<std::chrono::steady_clock::duration, linear_operator<double>> by_time;
        for (const operator_maker<double>& way : makers_) {
            const linear_operator<double> a = way.make(given);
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

    std::vector<operator_maker<double>> makers_;
    linear_operator<double> usual_;
    linear_operator<double> fastest_;
};

prepared_solve prepare_loop(const problem<double>& given, krylov method,
                            const linear_operator<double>& a, bool is_fused) {
    const auto loops = std::make_shared<krylov_loops>(
        given, a, is_fused, method == krylov::gmres ? gmres_restart + 1 : 4);
    const auto m = method == krylov::cg_ic0 ? factor_solves(given) : linear_operator<double>();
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

std::vector<krylov_implementation> cusparse_krylov(const std::string& device,
                                                   const suitable& formats) {
    if (!select_device(device)) return {};
    const auto kept = std::make_shared<operators>(formats);
    std::vector<krylov_implementation> all;
    for (const bool is_fastest : {false, true})
        for (const bool is_fused : {false, true})
            all.push_back({std::string(is_fastest ? "cusparse-fastest" : "cusparse-csr") +
                               (is_fused ? "-fused" : "-plain"),
                           [=](const problem<double>& given, krylov method) {
                               return prepare_loop(given, method, kept->get(given, is_fastest),
                                                   is_fused);
                           }});
    return all;
}

} // namespace bench
