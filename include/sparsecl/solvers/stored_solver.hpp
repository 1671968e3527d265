// A method with its matrix and preconditioner, as an operator that can be nested.
#pragma once

#include "../operations/matrix_parts.hpp"
#include "../optimize/choice.hpp"
#include "several_sides.hpp"
#include "solve_system.hpp"

namespace sparsecl::detail {

/// As an operator, it solves from zero and drops the report.
class stored_solver : public block_map {
public:
    using method_call = std::function<solve_report(const operator_ptr& a, const strided& b,
                                                   const strided& x, const operator_ptr& m,
                                                   const solve_options&, const fallback_test&)>;
    /// As a joint_solve.
    using joint_call = std::function<void(const operator_ptr& a, const operator_ptr& m,
                                          std::span<right_side>, const fallback_test&)>;
    struct method_calls {
        method_call alone;
        joint_call together;
    };

    stored_solver(method_calls method, layout_ptr matrix, operator_ptr m, solve_options given,
                  const layout_ptr& earlier_block = {})
        : a(std::move(matrix)), split(split_of(a, earlier_block)), options(std::move(given)),
          method_(std::move(method)), m_(std::move(m)) {}

    [[nodiscard]] operator_shape shape() const override {
        operator_shape inverse = split.whole->shape();
        std::swap(inverse.rows, inverse.cols);
        return inverse;
    }

    [[nodiscard]] operator_ptr refreshed(const sparse_storage& next) const override {
        require_same_pattern(*a, next.csr());
        return on(a->with_values(next.arrays()), next);
    }

    /// `layout` has the new values already. The preconditioner reads them from `source`.
    [[nodiscard]] virtual std::shared_ptr<const stored_solver>
    on(layout_ptr layout, const sparse_storage& source) const {
        return new_shared<stored_solver>(
            method_, std::move(layout), m_ ? m_->refreshed(source) : nullptr, options, split.local);
    }

    /// Waits.
    [[nodiscard]] virtual solve_report solve(const strided& b, const strided& x,
                                             const solve_options& asked,
                                             const fallback_test& fallback) const {
        return method_.alone(split.whole, b, x, m_, asked, fallback);
    }

    /// As a joint_solve. Waits.
    virtual void solve_together(std::span<right_side> sides, const fallback_test& fallback) const {
        method_.together(split.whole, m_, sides, fallback);
    }

    /// A process's part of a matrix is in CSR, and `split` then has the layout that multiplies.
    const layout_ptr a;
    const split_matrix split;
    const solve_options options;

private:
    static split_matrix split_of(const layout_ptr& matrix, const layout_ptr& earlier_block) {
        if (!row_space(matrix->pattern).map) return {matrix, matrix};
        return split_for_products(matrix->arrays(), [&](const csr_arrays& block) {
            return fastest_like(earlier_block, block);
        });
    }

    void compute(const dense_block& b, const dense_block& x) const override {
        solve_options from_zero = options;
        from_zero.warm_start = false;
        const auto alone = [&](const right_side& side) {
            return solve(side.b, side.x, side.options, {});
        };
        const auto together = [&](std::span<right_side> sides) { solve_together(sides, {}); };
        pass_on_not_finite(solve_columns(shape().ranks, b, x, from_zero, together, alone), x);
    }

    method_calls method_;
    operator_ptr m_;
};

} // namespace sparsecl::detail
