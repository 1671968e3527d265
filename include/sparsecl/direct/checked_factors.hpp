// Factors together with what their pivots and a probe have shown.
#pragma once

#include "pivot_record.hpp"
#include "probe.hpp"

namespace sparsecl::detail {

/// Its calls wait.
class checked_factors {
public:
    /// `a` is in CSR, with 32-bit indices.
    checked_factors(std::shared_ptr<const direct_analysis> analysed,
                    std::shared_ptr<const sparse_storage> a)
        : plan(std::move(analysed)), a_(std::move(a)),
          limits_(pivot_limits::replacing(plan->kind())) {
        restore();
        if (!is_finite()) return;
        const bool has_small_pivot = factors->doubts.to_host<vertex>()[0] != 0;
        if (has_small_pivot) {
            const pivot_record record(*factors);
            perturbed_pivots = record.failed;
            least_pivot_ = record.least_size();
            worst_row = record.worst_row();
        }
        if (least_pivot_ < -limits_.doubtful) return; // plainly not definite
        result = factor_probe(solver.value()).judge(has_small_pivot);
        if (perturbed_pivots != 0) result = std::max(result, verdict::refinable);
        if (result != verdict::exact && !has_small_pivot)
            worst_row = pivot_record(*factors).worst_row();
    }

    std::shared_ptr<const direct_analysis> plan;
    verdict result = verdict::useless;
    std::size_t perturbed_pivots = 0;
    /// That of the first pivot that failed, or of the smallest. Exact factors need none.
    std::size_t worst_row = 0;
    /// By what factor solves with a singular matrix miss their aims.
    double shortfall = HUGE_VAL;
    /// Both are empty between release() and restore(). The solver is that of the plain system.
    std::shared_ptr<const numeric_factors> factors;
    std::optional<refined_solver> solver;

    [[nodiscard]] bool is_finite() const { return std::isfinite(solver.value().norms().plain); }

    /// Whether Cholesky's method has met a pivot that is not positive, and is not just a zero.
    [[nodiscard]] bool is_indefinite() const {
        return plan->kind().method == direct_method::cholesky && perturbed_pivots != 0 &&
               result != verdict::singular;
    }

    /// Two sets of factors may not fit the device.
    void release() {
        solver.reset();
        factors.reset();
    }

    /// Gives the same bits as before.
    void restore() {
        release();
        auto made = new_shared<numeric_factors>(plan, a_->arrays(), limits_);
        solver.emplace(made, direct_form::plain, a_);
        factors = std::move(made);
    }

    /// For a singular matrix, whose solves are not to magnify rounding errors along its null
    /// vectors. Sets `shortfall`, and leaves the factors released unless that is at most 1.
    void replace_null_pivots() {
        result = verdict::singular;
        pivot_limits best = limits_;
        for (const pivot_limits& each :
             {pivot_limits::for_singular(plan->kind(), least_pivot_), pivot_limits(limits_)}) {
            limits_ = each;
            restore();
            const double found = factor_probe(solver.value()).shortfall_within_range();
            if (found < shortfall) best = each;
            shortfall = std::min(shortfall, found);
            if (shortfall <= 1) return;
        }
        limits_ = best;
        release();
    }

private:
    std::shared_ptr<const sparse_storage> a_;
    pivot_limits limits_;
    /// Only a small one is read back.
    double least_pivot_ = 0;
};

} // namespace sparsecl::detail
