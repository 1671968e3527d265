// Eigen's direct solvers on the device.
#pragma once

#include "../direct/direct.hpp"
#include "eigen_solver_base.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are Eigen's

namespace sparsecl::detail::eigen {

/// What solve() needs, for one form of the system. `Solver` has rows() and solution_of(b).
template <class Solver, class Matrix>
class direct_solver_base : public solver_base<Solver, Matrix> {
public:
    [[nodiscard]] Eigen::Index cols() const { return this->derived().rows(); }

    // Eigen's expressions call these.
    template <class Rhs, class Destination>
    void _solve_impl(const Eigen::MatrixBase<Rhs>& b, Eigen::MatrixBase<Destination>& x) const {
        x = this->derived().solution_of(b);
    }
    using direct_solver_base::SparseSolverBase::_solve_impl;

protected:
    using columns = Eigen::Matrix<typename Matrix::Scalar, Eigen::Dynamic, Eigen::Dynamic>;
};

/// `Factors` is one of our direct solvers, and `UpLo` is as in whole_matrix().
template <template <class, class> class Factors, class Matrix, int UpLo>
class direct_solver : public direct_solver_base<direct_solver<Factors, Matrix, UpLo>, Matrix> {
    using base = direct_solver_base<direct_solver, Matrix>;
    using typename base::columns;
    friend base;

    class other_form : public direct_solver_base<other_form, Matrix> {
    public:
        other_form(const direct_solver& solver, direct_form form) : solver_(&solver), form_(form) {
            this->m_isInitialized = true;
        }
        [[nodiscard]] Eigen::Index rows() const { return solver_->rows(); }
        [[nodiscard]] columns solution_of(const columns& b) const {
            return solver_->solution_of(b, form_);
        }

    private:
        const direct_solver* solver_;
        direct_form form_;
    };

public:
    using typename base::RealScalar;
    using typename base::Scalar;

    /// Opens the default device when it is first given a matrix.
    direct_solver() = default;
    explicit direct_solver(const sparsecl::context& ctx) : ctx_(ctx) {}
    template <class Derived>
    explicit direct_solver(const Eigen::SparseMatrixBase<Derived>& a) {
        compute(a);
    }

    /// Forgets the earlier pattern. The analysis needs values, so the next factorize() does it.
    template <class Derived>
    void analyzePattern(const Eigen::SparseMatrixBase<Derived>& /*a*/) {
        loaded_.reset();
        set_info(Eigen::Success, "");
    }

    /// Keeps the analysis if the pattern is the same as before.
    template <class Derived>
    void factorize(const Eigen::SparseMatrixBase<Derived>& a) {
        if (loaded_) loaded_->is_current = false;
        set_info(Eigen::InvalidInput, "");
        if (!ctx_) ctx_.emplace();
        const csr_matrix<Scalar> given = whole_matrix<UpLo>(*ctx_, a.derived());
        try {
            if (loaded_ && are_equal(loaded_->pattern, storage_of(given).csr()))
                loaded_->factors.refresh(given);
            else
                loaded_ = on_device{storage_of(given).csr(), Factors<Scalar, std::int32_t>(given)};
            loaded_->is_current = true;
            set_info(Eigen::Success, "");
        } catch (const pivot_error& failure) {
            set_info(Eigen::NumericalIssue, failure.what());
        }
    }

    template <class Derived>
    direct_solver& compute(const Eigen::SparseMatrixBase<Derived>& a) {
        factorize(a);
        return *this;
    }

    [[nodiscard]] Eigen::Index rows() const { return static_cast<Eigen::Index>(factors().rows()); }
    /// A solve whose backward error stays above rounding makes it NumericalIssue too.
    [[nodiscard]] Eigen::ComputationInfo info() const { return info_; }
    [[nodiscard]] std::string lastErrorMessage() const { return message_; }

    [[nodiscard]] other_form transpose() const { return {*this, direct_form::transposed}; }
    [[nodiscard]] other_form adjoint() const { return {*this, direct_form::adjoint}; }

    [[nodiscard]] Scalar signDeterminant() const { return factors().log_determinant().sign; }
    [[nodiscard]] RealScalar logAbsDeterminant() const {
        return static_cast<RealScalar>(factors().log_determinant().log_magnitude);
    }
    [[nodiscard]] RealScalar absDeterminant() const { return std::exp(logAbsDeterminant()); }
    [[nodiscard]] Scalar determinant() const { return signDeterminant() * absDeterminant(); }

private:
    struct on_device {
        csr_pattern pattern;
        Factors<Scalar, std::int32_t> factors;
        /// False after values that could not be factorised.
        bool is_current = true;
    };

    void set_info(Eigen::ComputationInfo info, std::string message) const {
        this->m_isInitialized = true;
        info_ = info;
        message_ = std::move(message);
    }

    [[nodiscard]] const auto& factors() const {
        if (!loaded_ || !loaded_->is_current)
            fail<invalid_argument>({info_ == Eigen::NumericalIssue
                                        ? message_
                                        : "the solver has no matrix; call compute() first"});
        return loaded_->factors;
    }

    [[nodiscard]] columns solution_of(const columns& b,
                                      direct_form form = direct_form::plain) const {
        dense_matrix<Scalar> x = from_eigen(factors().context(), b);
        set_info(Eigen::Success, "");
        for (const solve_report& report :
             solve_by_factors(*as_operator(factors()), form, block_of(x), block_of(x)))
            if (!report.converged()) set_info(Eigen::NumericalIssue, report.advice);
        return to_eigen(x);
    }

    std::optional<sparsecl::context> ctx_;
    std::optional<on_device> loaded_;
    mutable Eigen::ComputationInfo info_ = Eigen::InvalidInput;
    mutable std::string message_;
};

} // namespace sparsecl::detail::eigen

namespace sparsecl::eigen {

/// An ordering that is named gives way to ours.
template <class Matrix, int UpLo = Eigen::Lower, class Ordering = void>
using SimplicialLLT = detail::eigen::direct_solver<cholesky, Matrix, UpLo>;

template <class Matrix, int UpLo = Eigen::Lower, class Ordering = void>
using SimplicialLDLT = detail::eigen::direct_solver<ldlt, Matrix, UpLo>;

template <class Matrix, class Ordering = void>
using SparseLU = detail::eigen::direct_solver<lu, Matrix, Eigen::Lower | Eigen::Upper>;

} // namespace sparsecl::eigen

// NOLINTEND(readability-identifier-naming)
