// The solve on the coarsest level: a product with an inverse that the host finds, or any other.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../formats/wide_copy.hpp"
#include "../host/generalised_inverse.hpp"
#include "parts.hpp"

namespace sparsecl::detail::multigrid {

/// Of a dense matrix with the shape of `like`.
inline csr_pattern full_pattern(const csr_pattern& like) {
    const std::size_t n = like.rows;
    wide_csr<std::int64_t> full{n, n, {0}, {}, {}};
    for (std::size_t i = 1; i <= n; ++i) {
        for (std::size_t j = 0; j < n; ++j) full.columns.push_back(static_cast<std::int64_t>(j));
        full.row_offsets.push_back(static_cast<std::int64_t>(i * n));
    }
    return narrowed_pattern(like, full);
}

/// The elements of the inverse, row by row. Waits.
template <class Wide>
buffer inverse_values(const level_matrix& level) {
    const type_tag value = level.a.values.type();
    const wide_csr<Wide> a = widened<Wide>(level.a);
    const std::size_t n = a.rows;
    std::vector<double> scales = widened<double>(level.references);
    for (double& scale : scales) scale = scale > 0 ? 1 / std::sqrt(scale) : 0;
    std::vector<Wide> dense(n * n);
    for (std::size_t i = 0, k = 0; i < n; ++i) {
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k) {
            const auto j = static_cast<std::size_t>(a.columns[k]);
            dense[i * n + j] = a.values[k] * scales[i] * scales[j];
        }
    }
    dense = generalised_inverse(std::move(dense), n, rounding_level(value));
    for (std::size_t at = 0; at < n * n; ++at)
        dense[at] = dense[at] * scales[at / n] * scales[at % n];
    return narrowed(level.a.pattern.owner(), value, dense);
}

/// A coarsest_factory. Waits.
inline operator_ptr dense_inverse(const level_matrix& level, const linear_operator* earlier) {
    return new_shared<csr_storage>(csr_arrays{
        earlier != nullptr ? earlier->as_matrix()->pattern : full_pattern(level.a.pattern),
        level.a.values.type().is_complex() ? inverse_values<std::complex<double>>(level)
                                           : inverse_values<double>(level)});
}

inline coarsest_factory coarsest_by(const preconditioner_factory& make) {
    return [make](const level_matrix& level, const linear_operator* earlier) {
        const csr_storage a(level.a);
        return earlier != nullptr ? earlier->refreshed(a) : make(a);
    };
}

} // namespace sparsecl::detail::multigrid
