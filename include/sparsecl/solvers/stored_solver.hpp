// A method with its matrix and preconditioner, as an operator that can be nested.
#pragma once

#include "../formats/storage.hpp"
#include "solve_system.hpp"

namespace sparsecl::detail {

/// As an operator, it solves from zero and drops the report.
class stored_solver : public vector_map {
public:
    using method_call = std::function<solve_report(const operator_ptr& a, const strided& b,
                                                   const strided& x, const operator_ptr& m,
                                                   const solve_options&, const fallback_test&)>;

    stored_solver(method_call method, std::shared_ptr<const sparse_storage> matrix, operator_ptr m,
                  solve_options given)
        : a(std::move(matrix)), options(std::move(given)), method_(std::move(method)),
          m_(std::move(m)) {}

    [[nodiscard]] operator_shape shape() const override {
        return {a->values.type(), &a->pattern.owner(), a->pattern.cols, a->pattern.rows};
    }

    [[nodiscard]] operator_ptr refreshed(const sparse_storage& next) const override {
        require_same_pattern(*a, next.csr());
        return on(a->with_values(next.arrays()), next);
    }

    /// `layout` has the new values already. The preconditioner reads them from `source`.
    [[nodiscard]] virtual std::shared_ptr<const stored_solver>
    on(std::shared_ptr<const sparse_storage> layout, const sparse_storage& source) const {
        return new_shared<stored_solver>(method_, std::move(layout),
                                         m_ ? m_->refreshed(source) : nullptr, options);
    }

    /// Waits.
    [[nodiscard]] virtual solve_report solve(const strided& b, const strided& x,
                                             const solve_options& asked,
                                             const fallback_test& fallback) const {
        return method_(a, b, x, m_, asked, fallback);
    }

    const std::shared_ptr<const sparse_storage> a;
    const solve_options options;

private:
    void compute(const strided& b, const strided& x) const override {
        solve_options from_zero = options;
        from_zero.warm_start = false;
        // An input that is not finite leaves x alone, and must still show in the result.
        if (solve(b, x, from_zero, {}).status == solve_status::not_finite)
            fill_range(x, scalar::of(x.type(), std::nan("")));
    }

    method_call method_;
    operator_ptr m_;
};

} // namespace sparsecl::detail
