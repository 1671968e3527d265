// Factorises a matrix, judges the result, and tries again on a better analysis until the factors
// serve or the matrix is shown to be unfit.
#pragma once

#include "../operations/row_statistics.hpp"
#include "../operations/survey.hpp"
#include "../operations/transposed.hpp"
#include "checked_factors.hpp"

namespace sparsecl::detail {

class factor_attempts {
public:
    /// For a square matrix in CSR, with rows and 32-bit indices. `kept` is null, or the factors
    /// before a refresh. New ones that are no worse than those get no remedies, since these were
    /// tried then. Waits.
    static checked_factors run(const std::shared_ptr<const sparse_storage>& a,
                               const direct_request& request, const checked_factors* kept) {
        const bool was_refinable = kept != nullptr && kept->result == verdict::refinable;
        return factor_attempts(a, request, kept != nullptr ? kept->plan : nullptr)
            .first_that_serves(was_refinable ? verdict::refinable : verdict::exact);
    }

private:
    factor_attempts(std::shared_ptr<const sparse_storage> a, const direct_request& request,
                    const std::shared_ptr<const direct_analysis>& kept)
        : a_(std::move(a)), arrays_(a_->arrays()), request_(&request) {
        const factor_kind suited = kind_for(kept.get());
        if (kept && kept->kind() == suited)
            plan_ = kept;
        else
            analyse_afresh(suited);
    }

    [[nodiscard]] std::string_view who() const {
        return request_->method == direct_method::automatic
                   ? "the direct solver"
                   : direct_method_names[static_cast<std::size_t>(request_->method)];
    }

    /// A kind that served before is kept as long as it suits.
    [[nodiscard]] factor_kind kind_for(const direct_analysis* kept) const {
        using enum direct_method;
        const type_tag value = a_->values.type();
        factor_kind kind{request_->method, false, value,
                         request_->options.single_precision ? value.in_single_precision() : value};
        if (kept != nullptr) kind.stored = kept->kind().stored;
        if (kind.method == automatic && kept != nullptr && kept->kind().method == lu)
            kind.method = lu;
        if (kind.method == lu) return kind;

        const matrix_survey seen = survey(*a_, {});
        kind.is_hermitian = seen.is_hermitian;
        const bool suits_ldlt = seen.is_hermitian || seen.is_symmetric;
        if (kind.method == automatic) {
            const bool may_be_positive = seen.may_be_definite() && !seen.has_negative_diagonal &&
                                         (kept == nullptr || kept->kind().method == cholesky);
            kind.method = may_be_positive ? cholesky : suits_ldlt ? ldlt : lu;
        }
        if (kind.method == lu || (kind.method == cholesky ? seen.is_hermitian : suits_ldlt))
            return kind;
        require_finite();
        fail<invalid_argument>({who(), " needs a ",
                                kind.method == ldlt  ? "symmetric or Hermitian"
                                : value.is_complex() ? "Hermitian"
                                                     : "symmetric",
                                " matrix, but this one ",
                                seen.has_lower != seen.has_upper
                                    ? "has only one triangle; store both"
                                : seen.is_symmetric ? "is complex symmetric; use ldlt"
                                                    : "is neither; use lu"});
    }

    /// The diagonal serves if it is not far below the other entries, and saves the matching.
    void analyse_afresh(const factor_kind& kind) {
        constexpr double largest_harmless_entry = 16;
        const pivot_choice diagonal(arrays_.pattern, kind.sides() == 1);
        const scaled_norms norms(arrays_, diagonal.scales_for(arrays_));
        if (!std::isfinite(norms.plain)) require_finite();
        const bool serves =
            kind.method == direct_method::cholesky ||
            (!norms.has_zero_on_diagonal && norms.largest_entry <= largest_harmless_entry);
        analyse(kind, serves ? diagonal : matched(kind));
    }

    pivot_choice matched(const factor_kind& kind) {
        has_matched_ = true;
        delays_ = {};
        pivot_choice choice = pivot_choice::matched(arrays_, kind.sides() == 1);
        if (choice.dependent_row && !request_->options.accepts_singular)
            fail_at(*choice.dependent_row, "the matrix is singular by the places of its nonzeros");
        return choice;
    }

    void analyse(factor_kind kind, pivot_choice pivots) {
        const std::vector<std::int64_t>& given = request_->options.permutation;
        if (pivots.order.empty()) pivots.order.assign(given.begin(), given.end());
        plan_.reset();
        plan_ = new_shared<direct_analysis>(arrays_.pattern, kind, std::move(pivots),
                                            request_->options);
        if (request_->review) request_->review(plan_->summary);
    }

    /// Throws for the first row with NaN or infinity.
    void require_finite() const {
        const auto sums = widened<double>(row_norms(a_->reader(), norm_kind::infinity));
        for (std::size_t row = 0; row < sums.size(); ++row)
            if (!std::isfinite(sums[row]))
                throw pivot_error(join({who(), " cannot take row ", row,
                                        " (counted from 0): it has an entry that is not finite"}),
                                  row);
    }

    [[nodiscard]] checked_factors first_that_serves(verdict enough) {
        std::optional<checked_factors> best; // of those that are not exact
        for (bool has_remedy = true; has_remedy;) {
            checked_factors now(plan_, a_);
            if (!now.is_finite()) require_finite();
            const bool is_indefinite = now.is_indefinite();
            if (now.result <= enough && !is_indefinite) return now;
            const bool is_final = plan_->kind().stored == plan_->kind().value;
            if (is_final && now.result == verdict::singular) return as_singular(std::move(now));
            if (is_final && is_indefinite && request_->method == direct_method::cholesky)
                fail_at(now.worst_row, "the matrix is not positive definite; use ldlt");
            now.release();
            if (is_final && !is_indefinite && (!best || now.result <= best->result))
                best = std::move(now);
            has_remedy = take_next_remedy(is_indefinite);
        }
        if (best.value().result == verdict::useless)
            fail_at(best->worst_row, "its factors grow too far for refinement, with any order of "
                                     "the pivots that it has tried");
        best->restore();
        return std::move(*best);
    }

    /// Pivots that failed for other reasons are mended as far as solves need that.
    [[nodiscard]] checked_factors as_singular(checked_factors best) {
        const std::size_t row = best.worst_row;
        if (!request_->options.accepts_singular)
            fail_at(row, "the matrix is singular to working precision");
        best.replace_null_pivots();
        while (best.shortfall > 1 && take_next_remedy(false)) {
            checked_factors next(plan_, a_);
            next.replace_null_pivots();
            if (next.shortfall < best.shortfall) best = std::move(next);
        }
        if (!best.factors) best.restore();
        best.worst_row = row;
        return best;
    }

    /// In turn: full precision, L D L^T for Cholesky, a fresh matching, delayed pivots, plain
    /// scales with more delays, and LU for L D L^T. Returns false if none is left.
    bool take_next_remedy(bool is_indefinite) {
        using enum direct_method;
        factor_kind kind = plan_->kind();
        if (kind.stored != kind.value) {
            kind.stored = kind.value;
            analyse_afresh(kind);
        } else if (kind.method == cholesky) {
            if (!is_indefinite) return false;
            kind.method = ldlt;
            analyse_afresh(kind);
        } else if (!has_matched_) {
            analyse(kind, matched(kind));
        } else if (delay_small_pivots()) {
            return true;
        } else if (!plan_->pivots.has_fixed_scales()) {
            analyse(kind, matched(kind).with_rows_levelled(arrays_));
        } else {
            if (request_->method != automatic || kind.method == lu) return false;
            kind = {lu, false, kind.value, kind.stored};
            analyse(kind, matched(kind));
        }
        return true;
    }

    /// A factorisation that leaves small pivots out is stable, and so finds all of them in one go.
    /// They move to the end, where they meet in one front. The threshold falls whenever a round
    /// fails to halve their number, and while that front would cost much more than the rest.
    bool delay_small_pivots() {
        constexpr double fall = 0.01;
        const double tiny = pivot_limits::replacing(plan_->kind()).tiny;
        while (delays_.threshold > fall * tiny) {
            std::optional<numeric_factors> rest(
                std::in_place, plan_, arrays_,
                pivot_limits::leaving_out(std::max(delays_.threshold, tiny)));
            const pivot_record record(*rest);
            if (record.failed == 0) return false;
            const bool is_affordable = std::pow(static_cast<double>(record.failed), 3) <
                                       std::max(plan_->summary.operations, 1e10);
            if (!is_affordable || 2 * record.failed > delays_.count) delays_.threshold *= fall;
            if (!is_affordable) continue;
            delays_.count = std::min(delays_.count, record.failed);
            const std::vector<double> rows = remaining_rows(*rest, direct_form::plain, *a_);
            const std::vector<double> columns =
                plan_->kind().sides() == 1
                    ? rows
                    : remaining_rows(*rest, direct_form::transposed, cached_transpose(*a_));
            rest.reset();
            analyse(plan_->kind(), record.with_failures_delayed(rows, columns));
            return true;
        }
        return false;
    }

    [[noreturn]] void fail_at(std::size_t row, std::string_view cause) const {
        throw pivot_error(join({who(), " fails at row ", row, " (counted from 0): ", cause}), row);
    }

    std::shared_ptr<const sparse_storage> a_;
    csr_arrays arrays_;
    const direct_request* request_;
    std::shared_ptr<const direct_analysis> plan_;
    /// Whether a matching has been tried on these values. A kept analysis may hold an older one.
    bool has_matched_ = false;
    struct {
        double threshold = 1e-3;
        /// The fewest pivots that a round has moved.
        std::size_t count = SIZE_MAX;
    } delays_;
};

} // namespace sparsecl::detail
