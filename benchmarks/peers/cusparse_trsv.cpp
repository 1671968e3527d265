// cuSPARSE's triangular solve, its analysis, and its ILU(0) as peers.
#include "cusparse_triangle.hpp"

namespace bench {

using namespace cuda;

template <class Value>
implementations<Value> cusparse_trsv(const std::string& device, bool is_upper,
                                     bool times_analysis) {
    if (!select_cusparse(device)) return {};
    implementations<Value> all;
    for (const triangle_way<Value>& way : triangle_ways<Value>(is_upper, false)) {
        const auto prepare = [=](const problem<Value>& given) -> prepared<Value> {
            const auto held = std::make_shared<triangle_solve<Value>>(way.make(given));
            const device_array<Value> x(given.rows);
            const auto solve = [held, x, b = device_array(given.input)] {
                (*held)(b.get(), x.get());
            };
            return {[=] { times_analysis ? held->analyse() : solve(); }, wait,
                    [=] {
                        solve();
                        return x.to_host();
                    }};
        };
        all.push_back({"cusparse-" + way.name, prepare});
    }
    return all;
}
template implementations<float> cusparse_trsv(const std::string&, bool, bool);
template implementations<double> cusparse_trsv(const std::string&, bool, bool);

implementations<double> cusparse_ilu0(const std::string& device) {
    if (!select_cusparse(device)) return {};
    const auto with = [](cusparseSolvePolicy_t policy) {
        return [=](const problem<double>& given) -> prepared<double> {
            const auto held = std::make_shared<incomplete_lu>(given, policy);
            return {[held] { held->factorise(); }, wait,
                    [held] { return held->factors.to_host(); }};
        };
    };
    return {{"cusparse-csr-levels", with(CUSPARSE_SOLVE_POLICY_USE_LEVEL)},
            {"cusparse-csr-no-levels", with(CUSPARSE_SOLVE_POLICY_NO_LEVEL)}};
}

} // namespace bench
