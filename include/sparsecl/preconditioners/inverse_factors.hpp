// The factors of a sparse approximate inverse, U L (Kolotilina and Yeremin, "Factorized sparse
// approximate inverse preconditionings I", 1993).
#pragma once

#include "../operations/elementwise.hpp"
#include "../operations/matrix_parts.hpp"
#include "../operations/spgemm/product.hpp"
#include "../operations/strongest.hpp"
#include "local_inverse.hpp"

#include SPARSECL_KERNELS(preconditioners/fsai.cl)

namespace sparsecl::detail {

struct inverse_factors {
    csr_arrays upper;
    csr_arrays lower;
};

/// The entries of L, which are also those of U^H.
class inverse_pattern {
public:
    /// Takes the largest of that power of the lower triangle of |A|. `inverses` are those of A's
    /// diagonal, and zeros there leave rows and columns out. Waits.
    inverse_pattern(const csr_arrays& a, const buffer& inverses, bool is_hermitian,
                    std::size_t row_entries, std::size_t power = 1)
        : most_(local_inverse_entries(a, row_entries)), is_hermitian_(is_hermitian) {
        const auto scores_of = [&](const csr_arrays& matrix) {
            csr_arrays scores = scores_for(matrix.pattern);
            for_each_row(matrix, kernels::fsai, "score_lower", inverses, scores.values);
            return scores;
        };
        csr_arrays scores = scores_of(a);
        if (!is_hermitian)
            scores = add_matrices(scalar(0.5F), scores, scalar(0.5F), scores_of(adjoint_arrays(a)));
        // Only the largest entries are multiplied, so that a dense row cannot fill the product.
        const csr_arrays first = power > 1 ? largest_beside_own(scores, most_) : scores;
        for (std::size_t k = 1; k < power; ++k)
            scores = spgemm::product(largest_beside_own(scores, most_).reader(), first.reader());
        lower_ = largest_beside_own(scores, most_).pattern;
    }

    /// L A U is near the identity.
    [[nodiscard]] inverse_factors factors_of(const csr_arrays& a) const {
        const buffer inverses = buffer::scratch(lower_.owner(), a.values.type(), lower_.rows);
        const csr_arrays lower = local_inverse(a, lower_, most_, {}, inverses);
        const csr_arrays upper = spread_adjoint(
            is_hermitian_ ? lower : local_inverse(adjoint_arrays(a), lower_, most_, {}));
        for_each_row(lower, kernels::fsai, "scale_each_row", inverses);
        return {upper, lower};
    }

private:
    std::size_t most_;
    bool is_hermitian_;
    csr_pattern lower_;
};

} // namespace sparsecl::detail
