// Estimates whether a direct solver is quicker than going on with an iteration.
#pragma once

#include "../direct/direct.hpp"

namespace sparsecl::detail {

/// Times in seconds, to within a small factor. They are fitted to an H100 and to PoCL, and are
/// never measured, so that the same input takes the same way on every run.
class time_model {
public:
    time_model(const pattern_handle& a, std::size_t block_size)
        : entries_(static_cast<double>(a.nnz())), block_(static_cast<double>(block_size)),
          units_(static_cast<double>(a.owner().device().compute_units)),
          is_gpu_(a.owner().device().is_gpu),
          has_matrix_units_(tuning_of(a.owner()).matrix_unit_rows == 16) {}

    /// Incomplete factors take several times as long as a cycle of multigrid on a GPU.
    [[nodiscard]] double iteration(bool has_triangles) const {
        const double cycle = 1e-4 + entries_ * (is_gpu_ ? 5e-9 : 2e-8) / units_;
        return has_triangles && is_gpu_ ? 4 * cycle : cycle;
    }

    /// Most of it is the host's, on the graph of the nodes.
    [[nodiscard]] double analysis() const { return 5e-3 + 1e-7 * entries_ / (block_ * block_); }

    [[nodiscard]] double factorisation(const factor_summary& factors) const {
        const double per_unit = has_matrix_units_ ? 1.2e11 : is_gpu_ ? 1e10 : 5e9;
        return 1e-4 * static_cast<double>(factors.levels) +
               factors.operations / (per_unit * units_);
    }

    /// Ends a set-up whose factorisation would take too long.
    struct too_slow {
        double seconds;
    };

    /// For direct_request.
    [[nodiscard]] auto review_within(double seconds) const {
        return [*this, seconds](const factor_summary& factors) {
            if (factorisation(factors) > seconds) throw too_slow{factorisation(factors)};
        };
    }

private:
    double entries_;
    double block_;
    double units_;
    bool is_gpu_;
    bool has_matrix_units_;
};

} // namespace sparsecl::detail
