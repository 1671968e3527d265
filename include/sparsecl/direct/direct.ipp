// The bodies of direct.hpp.
#pragma once

#include "direct.hpp"

#include "factorisation.hpp"

namespace sparsecl {
namespace detail {

inline const factorisation& as_factors(const linear_operator& factors) {
    return static_cast<const factorisation&>(factors);
}

SPARSECL_BODY operator_ptr make_factors(const sparse_storage& a, const direct_request& request) {
    return new_shared<factorisation>(a, request);
}

SPARSECL_BODY void refresh_factors(operator_ptr& factors, const sparse_storage& a) {
    if (!factors) fail_moved_from();
    if (factors.use_count() == 1)
        const_cast<factorisation&>(as_factors(*factors)).refresh_in_place(a);
    else
        factors = as_factors(*factors).refreshed(a);
}

SPARSECL_BODY solve_report solve_by_factors(const linear_operator& factors, direct_form form,
                                            const strided& b, const strided& x) {
    const operator_shape shape = factors.shape();
    require_system_shape(*shape.owner, shape.rows, b, x);
    return as_factors(factors).solve(form, dense_block::of(b), dense_block::of(x))[0];
}

SPARSECL_BODY std::vector<solve_report> solve_by_factors(const linear_operator& factors,
                                                         direct_form form, const dense_block& b,
                                                         const dense_block& x) {
    return as_factors(factors).solve(form, b, x);
}

SPARSECL_BODY factor_summary summary_of_factors(const linear_operator& factors) {
    return as_factors(factors).summary();
}

SPARSECL_BODY matrix_inertia inertia_of(const linear_operator& factors) {
    return as_factors(factors).inertia();
}

SPARSECL_BODY logarithmic_determinant<std::complex<double>>
determinant_of(const linear_operator& factors) {
    return as_factors(factors).log_determinant();
}

} // namespace detail

SPARSECL_BODY std::string to_string(const factor_summary& summary) {
    constexpr std::size_t megabyte = 1'000'000;
    return detail::join(
        {"factors of ", summary.entries, " entries in ", summary.fronts, " fronts on ",
         summary.levels, " levels, in ", summary.is_single_precision ? "single" : "double",
         " precision; ", detail::divide_up(summary.peak_bytes, megabyte), " MB at the peak",
         summary.singular_row ? detail::join({"; singular at row ", *summary.singular_row}) : ""});
}

} // namespace sparsecl
