// Sparse direct solvers: Cholesky, L D L^T and LU.
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"
#include "../solvers/solve_report.hpp"
#include "options.hpp"

namespace sparsecl {
namespace detail {

operator_ptr make_factors(const sparse_storage& a, const direct_request& request);

/// These are for what make_factors() made.
void refresh_factors(operator_ptr& factors, const sparse_storage& a);

solve_report solve_by_factors(const linear_operator& factors, direct_form form, const strided& b,
                              const strided& x);

std::vector<solve_report> solve_by_factors(const linear_operator& factors, direct_form form,
                                           const dense_block& b, const dense_block& x);

factor_summary summary_of_factors(const linear_operator& factors);

matrix_inertia inertia_of(const linear_operator& factors);

logarithmic_determinant<std::complex<double>> determinant_of(const linear_operator& factors);

/// Each of its calls waits, but for its use as a preconditioner.
template <class Value, class Index, direct_method Method>
class direct_handle : public operator_handle<Value> {
public:
    /// Throws pivot_error, with the row, for a matrix that is singular or that the method cannot
    /// factorise, and out_of_memory, with the size, before it allocates factors that do not fit.
    template <format_of<Value, Index> A>
    explicit direct_handle(const A& a, const direct_options& options = {})
        : direct_handle::operator_handle(make_factors(storage_of(a), {Method, options})) {}

    /// Factorises a matrix with the same pattern, on the kept analysis.
    template <format_of<Value, Index> A>
    void refresh(const A& a) {
        refresh_factors(this->inside_, storage_of(a));
    }

    /// Solves A x = b, and refines x until its backward error is at rounding. x may be b.
    solve_report solve(const vector_view<const Value>& b, const vector_view<Value>& x) const {
        return solve_by_factors(this->held(), direct_form::plain, range_of(b), range_of(x));
    }
    /// A^T x = b
    solve_report solve_transposed(const vector_view<const Value>& b,
                                  const vector_view<Value>& x) const {
        return solve_by_factors(this->held(), direct_form::transposed, range_of(b), range_of(x));
    }
    /// A^H x = b
    solve_report solve_adjoint(const vector_view<const Value>& b,
                               const vector_view<Value>& x) const {
        return solve_by_factors(this->held(), direct_form::adjoint, range_of(b), range_of(x));
    }

    /// The same for each column of B and X, with a report for each.
    std::vector<solve_report> solve(const dense_view<const Value>& b,
                                    const dense_view<Value>& x) const {
        return solve_by_factors(this->held(), direct_form::plain, block_of(b), block_of(x));
    }
    std::vector<solve_report> solve_transposed(const dense_view<const Value>& b,
                                               const dense_view<Value>& x) const {
        return solve_by_factors(this->held(), direct_form::transposed, block_of(b), block_of(x));
    }
    std::vector<solve_report> solve_adjoint(const dense_view<const Value>& b,
                                            const dense_view<Value>& x) const {
        return solve_by_factors(this->held(), direct_form::adjoint, block_of(b), block_of(x));
    }

    [[nodiscard]] logarithmic_determinant<Value> log_determinant() const {
        const auto [sign, log_magnitude] = determinant_of(this->held());
        if constexpr (is_complex<Value>)
            return {static_cast<Value>(sign), log_magnitude};
        else
            return {static_cast<Value>(sign.real()), log_magnitude};
    }

    [[nodiscard]] factor_summary summary() const { return summary_of_factors(this->held()); }
};

} // namespace detail

/// For a symmetric or Hermitian positive definite matrix, with both triangles stored.
template <floating_value Value, index_value Index = std::int32_t>
class cholesky : public detail::direct_handle<Value, Index, detail::direct_method::cholesky> {
public:
    using library_type = cholesky;
    using cholesky::direct_handle::direct_handle;
};

/// For a symmetric, Hermitian or complex symmetric matrix, with both triangles stored.
template <floating_value Value, index_value Index = std::int32_t>
class ldlt : public detail::direct_handle<Value, Index, detail::direct_method::ldlt> {
public:
    using library_type = ldlt;
    using ldlt::direct_handle::direct_handle;

    /// Throws invalid_argument unless the eigenvalues are real.
    [[nodiscard]] matrix_inertia inertia() const { return detail::inertia_of(this->held()); }
};

/// For any square matrix.
template <floating_value Value, index_value Index = std::int32_t>
class lu : public detail::direct_handle<Value, Index, detail::direct_method::lu> {
public:
    using library_type = lu;
    using lu::direct_handle::direct_handle;
};

template <detail::floating_format A>
cholesky(const A&, direct_options = {}) -> cholesky<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
ldlt(const A&, direct_options = {}) -> ldlt<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
lu(const A&, direct_options = {}) -> lu<detail::value_of<A>, detail::index_of<A>>;

/// A line that is meant for people.
std::string to_string(const factor_summary& summary);

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "direct.ipp"
#endif
