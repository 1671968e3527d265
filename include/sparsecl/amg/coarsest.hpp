// The solve on the coarsest level: a product with an inverse that the host finds.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../formats/wide_copy.hpp"
#include "../host/generalised_inverse.hpp"
#include "level_matrix.hpp"

namespace sparsecl::detail::multigrid {

/// A larger level is factorised on the device.
inline constexpr std::size_t most_inverted_rows = 1000;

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

/// The inverse of the last level's matrix, or a generalised one. A single process owns that.
struct dense_inverse {
    /// Waits.
    explicit dense_inverse(const level_matrix& level) {
        level.a.values.type().is_complex() ? invert<std::complex<double>>(level)
                                           : invert<double>(level);
        const collective* const ranks = level.rows().ranks();
        cancellation = largest_over(ranks, cancellation);
        condition = largest_over(ranks, condition);
        is_definite = !holds_anywhere(ranks, !is_definite);
    }

    /// Row by row.
    buffer values;
    /// Lower bounds on the condition numbers of the finest matrix and of this one, each scaled to a
    /// unit diagonal.
    double cancellation = 1;
    double condition = 1;
    /// Whether this matrix is positive definite. It has a meaning only for a Hermitian one.
    bool is_definite = false;

private:
    template <class Wide>
    void invert(const level_matrix& level) {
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
        auto [inverse, positive_pivots] = generalised_inverse(dense, n, rounding_level(value));
        is_definite = positive_pivots == n;
        for (std::size_t at = 0; at < n * n; at += n + 1) {
            cancellation = std::max(cancellation, std::abs(inverse[at]));
            condition = std::max(condition, std::abs(inverse[at] * dense[at]));
        }
        for (std::size_t at = 0; at < n * n; ++at)
            inverse[at] = inverse[at] * scales[at / n] * scales[at % n];
        values = narrowed(level.a.pattern.owner(), value, inverse);
    }
};

} // namespace sparsecl::detail::multigrid
