// The inside of cholesky, ldlt and lu: the factors of a matrix, as the operator that inverts it.
#pragma once

#include "attempts.hpp"

namespace sparsecl::detail {

/// As an operator, it applies the factors once and does not wait, unless they are not exact.
class factorisation final : public block_map {
public:
    /// Waits.
    factorisation(const sparse_storage& a, direct_request request)
        : request_(std::move(request)), pattern_(a.csr()), value_(a.values.type()) {
        const std::size_t n = pattern_.rows;
        require_square(n, pattern_.cols, "a direct solver");
        require_permutation(request_.options.permutation, n);
        if (n == 0) return;
        a_ = copy_of(a, device_graph::narrow(pattern_));
        checked_ = factor_attempts::run(a_, request_, nullptr);
        request_.review = {};
    }

    [[nodiscard]] operator_shape shape() const override {
        return {value_, &pattern_.owner(), pattern_.rows, pattern_.rows};
    }

    [[nodiscard]] operator_ptr refreshed(const sparse_storage& a) const override {
        const auto next = new_shared<factorisation>(*this);
        next->load(a);
        return next;
    }

    /// The same in the memory that these factors have, for their only owner. If the new values
    /// fail, the old ones are factorised again.
    void refresh_in_place(const sparse_storage& a) {
        try {
            load(a);
        } catch (...) {
            if (checked_ && !checked_->factors) checked_->restore();
            throw;
        }
    }

    void multiply_block(const scalar& alpha, const dense_block& b, const scalar& beta,
                        const dense_block& x) const override {
        if (!alpha.is_one() || !beta.is_zero()) return block_map::multiply_block(alpha, b, beta, x);
        compute(b, x);
    }

    /// For a user's operands, which may overlap. Waits.
    [[nodiscard]] std::vector<solve_report> solve(direct_form form, const dense_block& b,
                                                  const dense_block& x) const {
        for (const dense_block* each : {&b, &x})
            require_same_context(pattern_.owner(), each->storage.owner());
        if (b.rows != pattern_.rows || x.rows != b.rows || x.cols != b.cols)
            fail<dimension_error>({"a system of ", pattern_.rows, " equations cannot take B of ",
                                   b.rows, " x ", b.cols, " and X of ", x.rows, " x ", x.cols});
        if (!a_) return std::vector<solve_report>(b.cols);
        std::vector<solve_report> reports = solver_of(form).solve(apart_from(b, x.extent()), x);
        for (solve_report& report : reports) {
            report.method = join({"solver=", held().plan->kind().name()});
            if (report.status == solve_status::stagnation)
                report.advice = "refinement cannot lower the backward error to rounding, so the "
                                "matrix is nearly singular";
            // A large enough x has a small backward error whatever b is.
            if (held().result == verdict::singular && std::isfinite(report.residual) &&
                report.residual > std::sqrt(value_.unit_roundoff())) {
                report.status = solve_status::stagnation;
                report.advice = flaw() + ", and b seems not to be in its range";
            }
            if (report.status == solve_status::not_finite)
                report.advice = "b is not finite, or x overflows";
        }
        return reports;
    }

    [[nodiscard]] factor_summary summary() const {
        if (!a_) return {};
        factor_summary whole = held().plan->summary;
        whole.perturbed_pivots = held().perturbed_pivots;
        if (held().result == verdict::singular) whole.singular_row = held().worst_row;
        return whole;
    }

    /// By Sylvester's law, that of D. Waits.
    [[nodiscard]] matrix_inertia inertia() const {
        matrix_inertia counts;
        if (a_ && !held().plan->kind().is_hermitian)
            fail<invalid_argument>({"a complex symmetric matrix has no inertia"});
        for (const std::complex<double> inverse : inverse_pivots())
            ++(inverse.real() > 0 ? counts.positive : counts.negative);
        return counts;
    }

    /// That of D, without the scales, and with the signs of LU's exchanges. Waits.
    [[nodiscard]] logarithmic_determinant<std::complex<double>> log_determinant() const {
        logarithmic_determinant<std::complex<double>> result;
        if (!a_) return result;
        const numeric_factors& factors = *held().factors;
        for (const std::complex<double> inverse : inverse_pivots()) {
            result.log_magnitude -= std::log(std::abs(inverse));
            result.sign *= std::conj(inverse) / std::abs(inverse);
        }
        for (const buffer* scales : {&factors.scales.rows, &factors.scales.columns}) {
            const auto exponents = scales->to_host<std::int32_t>();
            result.log_magnitude -=
                std::log(2.0) * std::accumulate(exponents.begin(), exponents.end(), 0.0);
        }
        result.sign /= std::abs(result.sign);
        if (factors.plan->kind().sides() == 2 && pivot_record(factors).is_odd())
            result.sign = -result.sign;
        return result;
    }

private:
    /// Of factors that are not exact.
    [[nodiscard]] std::string flaw() const {
        return join({held().result == verdict::singular
                         ? "the matrix is singular to working precision"
                         : "the factors are only those of a nearby matrix, for want of a pivot",
                     " at row ", held().worst_row, " (counted from 0)"});
    }

    static void require_permutation(const std::vector<std::int64_t>& order, std::size_t n) {
        if (!order.empty() && order.size() != n)
            fail<dimension_error>(
                {"a permutation of ", n, " rows needs that many indices, not ", order.size()});
        std::vector<bool> is_named(order.size());
        for (const std::int64_t index : order) {
            const auto row = static_cast<std::size_t>(index);
            if (row >= n || is_named[row])
                fail<invalid_argument>({"the indices are no permutation: they name row ", index,
                                        row >= n ? ", which does not exist" : " more than once"});
            is_named[row] = true;
        }
    }

    /// Refinement needs the values as they are now.
    static std::shared_ptr<const sparse_storage> copy_of(const sparse_storage& a,
                                                         const csr_pattern& narrow) {
        return new_shared<csr_storage>(csr_arrays{narrow, a.values_by_row().recycled_clone()});
    }

    void load(const sparse_storage& a) {
        require_equal_pattern(pattern_, a.csr());
        if (!a_) return;
        std::shared_ptr<const sparse_storage> next = copy_of(a, a_->csr());
        others_ = {};
        checked_.value().release();
        checked_ = factor_attempts::run(next, request_, &*checked_);
        a_ = std::move(next);
    }

    /// A device that failed in a refresh may have failed to restore the old factors too.
    [[nodiscard]] const checked_factors& held() const {
        if (!checked_.value().factors) checked_->restore();
        return *checked_;
    }

    [[nodiscard]] const refined_solver& solver_of(direct_form form) const {
        const factor_kind& kind = held().plan->kind();
        const bool is_conjugated = form == direct_form::adjoint && value_.is_complex();
        if (form == direct_form::plain ||
            (kind.sides() == 1 && is_conjugated == (kind.is_hermitian && value_.is_complex())))
            return held().solver.value();
        std::optional<refined_solver>& other = others_[is_conjugated ? 1 : 0];
        if (!other)
            other.emplace(
                held().factors, form,
                std::shared_ptr<const sparse_storage>(a_, &cached_transpose(*a_, is_conjugated)));
        return other.value();
    }

    [[nodiscard]] std::vector<std::complex<double>> inverse_pivots() const {
        if (!a_) return {};
        if (held().result != verdict::exact)
            throw pivot_error(flaw() + ", so the pivots give no inertia or determinant",
                              held().worst_row);
        return as_complex(held().factors->inverse_pivots);
    }

    void compute(const dense_block& b, const dense_block& x) const override {
        if (!a_) return;
        if (held().result != verdict::refinable)
            return held().factors->solve(direct_form::plain, b, x);
        (void)solve(direct_form::plain, b, x);
    }

    direct_request request_;
    csr_pattern pattern_;
    type_tag value_;
    /// Both are empty for a matrix without rows.
    std::shared_ptr<const sparse_storage> a_;
    mutable std::optional<checked_factors> checked_;
    /// For the transpose and the adjoint, once a solve has asked for them.
    mutable std::array<std::optional<refined_solver>, 2> others_;
};

} // namespace sparsecl::detail
