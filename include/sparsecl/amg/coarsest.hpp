// The exact solve on the coarsest level: a product with an inverse that the host finds.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../host/generalised_inverse.hpp"
#include "level_matrix.hpp"

namespace sparsecl::detail::multigrid {

template <class Index>
csr_pattern full_pattern(const context& ctx, std::size_t n) {
    host_csr<Index, Index> full{n, n, {0}, {}, std::vector<Index>(n * n)};
    for (std::size_t i = 1; i <= n; ++i) {
        for (std::size_t j = 0; j < n; ++j) full.columns.push_back(static_cast<Index>(j));
        full.row_offsets.push_back(static_cast<Index>(i * n));
    }
    return upload_pattern(ctx, full);
}

/// Takes over the pattern of an earlier inverse, if there is one. Waits.
template <class Value, class Index>
std::shared_ptr<const sparse_storage> invert(const level_matrix& level,
                                             const sparse_storage* earlier) {
    using wide = std::conditional_t<is_complex<Value>, std::complex<double>, double>;
    const context& ctx = level.a.pattern.owner();
    const auto a = level.a.to_host<Value, Index>();
    const std::size_t n = a.rows;
    std::vector<double> scales;
    for (const double reference : level.references.to_host<real_of<Value>>())
        scales.push_back(reference > 0 ? 1 / std::sqrt(reference) : 0);

    std::vector<wide> dense(n * n);
    for (std::size_t i = 0, k = 0; i < n; ++i) {
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k) {
            const auto j = static_cast<std::size_t>(a.columns[k]);
            dense[i * n + j] = wide(a.values[k]) * scales[i] * scales[j];
        }
    }
    dense = generalised_inverse(std::move(dense), n, rounding_level(tag_of<Value>));
    std::vector<Value> values(n * n);
    for (std::size_t at = 0; at < n * n; ++at)
        values[at] = static_cast<Value>(dense[at] * scales[at / n] * scales[at % n]);

    const csr_arrays inverse{earlier != nullptr ? earlier->pattern : full_pattern<Index>(ctx, n),
                             buffer::recycled(ctx, tag_of<Value>, n * n)};
    inverse.values.write(0, inverse.values.bytes(), values.data());
    return std::make_shared<csr_storage>(inverse);
}

using inversion = std::shared_ptr<const sparse_storage> (*)(const level_matrix&,
                                                            const sparse_storage*);

} // namespace sparsecl::detail::multigrid
