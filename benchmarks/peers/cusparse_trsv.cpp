// cuSPARSE's triangular solve, its analysis, and its ILU(0) as peers.
#include "cusparse_triangle.hpp"

namespace bench {

using namespace cuda;

template <class Value>
implementations<Value> cusparse_trsv(const std::string& device, bool is_upper,
                                     bool times_analysis) {
    if (!select_device(device)) return {};
    const auto prepare = [=](const problem<Value>& given) -> prepared<Value> {
        const auto held = std::make_shared<triangle_solve<Value>>(
            given, is_upper ? CUSPARSE_FILL_MODE_UPPER : CUSPARSE_FILL_MODE_LOWER,
            CUSPARSE_DIAG_TYPE_NON_UNIT);
        const auto solve = [held] { held->solve(held->b.get(), held->x.get()); };
        return {[=] { times_analysis ? held->analyse() : solve(); }, wait,
                [=] {
                    solve();
                    return held->x.to_host();
                }};
    };
    return {{"cusparse-csr", prepare}};
}
template implementations<float> cusparse_trsv(const std::string&, bool, bool);
template implementations<double> cusparse_trsv(const std::string&, bool, bool);

implementations<double> cusparse_ilu0(const std::string& device) {
    if (!select_device(device)) return {};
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
