// What remains of a matrix when a factorisation leaves its small pivots out.
#pragma once

#include "../formats/wide_copy.hpp"
#include "factors.hpp"

namespace sparsecl::detail {

/// A pseudo-random vector whose scaled elements lie between 1 and 2: a right side for the exponents
/// of the rows, or a solution for those of the columns.
inline strided without_structure(type_tag value, const buffer& exponents, cl_uint is_solution) {
    const buffer b = buffer::scratch(exponents.owner(), value, exponents.size());
    map(b.owner(), scaling_program(value), "fill_probe", b.size(), exponents, is_solution, b);
    return strided::whole(b);
}

/// About the norm of each scaled row of the Schur complement S onto the pivots that were left out.
/// `a` is in that form already. With M^-1 for a solve by the factors,
///     b = A x;  S x = b - A M^-1 b.
/// Waits.
inline std::vector<double> remaining_rows(const numeric_factors& factors, direct_form form,
                                          const sparse_storage& a) {
    const binary_scales scales = factors.scales_in(form);
    const strided x = without_structure(a.values.type(), scales.columns, 1);
    const strided b = scratch_like(x);
    const strided r = scratch_like(x);
    a.apply(x, b);
    factors.solve(form, b, x);
    a.residual(b, x, r);
    const auto exponents = scales.rows.to_host<std::int32_t>();
    std::vector<double> sizes;
    const auto add_sizes = [&](const auto& values) {
        for (const auto& each : values) {
            const double size = std::ldexp(std::abs(each), exponents[sizes.size()]);
            sizes.push_back(std::isnan(size) ? HUGE_VAL : size);
        }
    };
    r.type().is_complex() ? add_sizes(widened<std::complex<double>>(r.storage))
                          : add_sizes(widened<double>(r.storage));
    return sizes;
}

} // namespace sparsecl::detail
