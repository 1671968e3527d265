// Eigen's solvers on the device: change the namespace of the solver's type, and no more.
#pragma once

#include "../optimize/optimize.hpp"
#include "../solvers/bicgstab.hpp"
#include "../solvers/cg.hpp"
#include "../solvers/gmres.hpp"
#include "../solvers/minres.hpp"
#include "../solvers/stopping_test.hpp"
#include "eigen_direct.hpp"
#include "eigen_preconditioners.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are Eigen's

namespace sparsecl::detail::eigen {

/// `Method` is the type of one of our solvers. `UpLo` says which triangle stands for a self-adjoint
/// matrix, or is both for the matrix as it is.
template <class Method, class Matrix, int UpLo, class Preconditioner>
class iterative_solver
    : public solver_base<iterative_solver<Method, Matrix, UpLo, Preconditioner>, Matrix> {
public:
    using Scalar = typename Matrix::Scalar;
    using RealScalar = typename Matrix::RealScalar;

    /// Opens the default device when it is first given a matrix.
    iterative_solver() = default;
    explicit iterative_solver(const sparsecl::context& ctx) : ctx_(ctx) {}
    template <class Derived>
    explicit iterative_solver(const Eigen::SparseMatrixBase<Derived>& a) {
        compute(a);
    }

    /// Forgets the earlier pattern. The analysis needs values, so the next factorize() does it.
    template <class Derived>
    iterative_solver& analyzePattern(const Eigen::SparseMatrixBase<Derived>& /*a*/) {
        loaded_.reset();
        this->m_isInitialized = true;
        info_ = Eigen::Success;
        return *this;
    }

    /// Keeps the analysis if the pattern is the same as before.
    template <class Derived>
    iterative_solver& factorize(const Eigen::SparseMatrixBase<Derived>& a) {
        if (!ctx_) ctx_.emplace();
        csr_matrix<Scalar> given = whole_matrix<UpLo>(*ctx_, a.derived());
        this->m_isInitialized = true;
        try {
            if (!refreshed(given)) loaded_ = std::make_unique<on_device>(std::move(given));
            info_ = Eigen::Success;
        } catch (const pivot_error&) {
            loaded_.reset();
            info_ = Eigen::NumericalIssue;
        }
        return *this;
    }

    template <class Derived>
    iterative_solver& compute(const Eigen::SparseMatrixBase<Derived>& a) {
        return factorize(a);
    }

    template <class Rhs, class Guess>
    [[nodiscard]] Eigen::SolveWithGuess<iterative_solver, Rhs, Guess>
    solveWithGuess(const Eigen::MatrixBase<Rhs>& b, const Guess& guess) const {
        require_rows(b.rows(), rows(), "b");
        require_rows(guess.rows(), cols(), "the guess");
        if (guess.cols() != b.cols())
            fail<dimension_error>({"b has ", b.cols(), " columns, and the guess ", guess.cols()});
        return {*this, b.derived(), guess};
    }

    [[nodiscard]] Eigen::Index rows() const { return static_cast<Eigen::Index>(loaded().a.rows()); }
    [[nodiscard]] Eigen::Index cols() const { return static_cast<Eigen::Index>(loaded().a.cols()); }

    [[nodiscard]] Eigen::ComputationInfo info() const { return info_; }
    /// Of the latest solve's worst column. The error is its true relative residual.
    [[nodiscard]] Eigen::Index iterations() const { return iterations_; }
    [[nodiscard]] RealScalar error() const { return error_; }

    [[nodiscard]] RealScalar tolerance() const { return tolerance_; }
    iterative_solver& setTolerance(RealScalar tolerance) {
        tolerance_ = tolerance;
        return *this;
    }
    [[nodiscard]] Eigen::Index maxIterations() const {
        return max_iterations_ >= 0 ? max_iterations_ : loaded_ ? 2 * cols() : 0;
    }
    iterative_solver& setMaxIterations(Eigen::Index most) {
        max_iterations_ = most;
        return *this;
    }
    [[nodiscard]] Eigen::Index get_restart() const { return restart_; }
    void set_restart(Eigen::Index restart) { restart_ = restart; }

    // Eigen's expressions call these.
    template <class Rhs, class Destination>
    void _solve_impl(const Eigen::MatrixBase<Rhs>& b, Eigen::MatrixBase<Destination>& x) const {
        start_solve();
        solve_columns(b, x, false);
    }
    template <class Rhs, class Destination>
    void _solve_impl(const Eigen::SparseMatrixBase<Rhs>& b,
                     Eigen::SparseMatrixBase<Destination>& x) const {
        const Eigen::SparseMatrix<Scalar> right = b;
        Eigen::SparseMatrix<Scalar> all(cols(), right.cols());
        Eigen::Matrix<Scalar, Eigen::Dynamic, 1> found(cols());
        start_solve();
        for (Eigen::Index k = 0; k < right.cols(); ++k) {
            solve_columns(right.col(k).toDense(), found, false);
            all.col(k) = found.sparseView();
        }
        x.derived() = all;
    }
    template <class Rhs, class Destination>
    void _solve_with_guess_impl(const Rhs& b, Destination& x) const {
        start_solve();
        solve_columns(b, x, true);
    }

private:
    using chosen = counterpart<Preconditioner, Scalar>;
    static constexpr RealScalar epsilon = std::numeric_limits<RealScalar>::epsilon();

    struct on_device {
        explicit on_device(csr_matrix<Scalar> given)
            : a(std::move(given)), fast(optimize(a)), m(chosen::make(a)) {}

        csr_matrix<Scalar> a;
        optimized_matrix<Scalar> fast;
        std::optional<typename chosen::type> m;
    };

    /// Whether the new values could go into what there is.
    bool refreshed(const csr_matrix<Scalar>& given) {
        if (!loaded_ || !are_equal(storage_of(loaded_->a).csr(), storage_of(given).csr()))
            return false;
        loaded_->a.refresh(given);
        loaded_->fast.refresh(loaded_->a);
        try {
            if (loaded_->m) chosen::refresh(*loaded_->m, loaded_->a);
        } catch (const pivot_error&) {
            return false;
        }
        return true;
    }

    [[nodiscard]] const on_device& loaded() const {
        if (!loaded_)
            fail<invalid_argument>({info_ == Eigen::NumericalIssue
                                        ? "the preconditioner broke down, as info() tells"
                                        : "the solver has no matrix; call compute() first"});
        return *loaded_;
    }

    /// Eigen trusts its recurrence, which goes on falling where the true residual cannot. Its
    /// default tolerance asks for all that rounding allows.
    static Eigen::ComputationInfo info_of(const solve_report& report, RealScalar tolerance) {
        if (report.converged()) return Eigen::Success;
        if (report.status == solve_status::not_finite) return Eigen::NumericalIssue;
        const double estimate = *std::min_element(report.history.begin(), report.history.end());
        const double error = residuals{report.residual, report.scaled_residual}.error();
        const bool is_stuck =
            tolerance <= epsilon &&
            (report.status != solve_status::iteration_limit || error <= 100 * epsilon);
        return (estimate <= tolerance || is_stuck) && error <= std::sqrt(epsilon)
                   ? Eigen::Success
                   : Eigen::NoConvergence;
    }

    void start_solve() const {
        info_ = Eigen::Success;
        iterations_ = 0;
        error_ = 0;
    }

    template <class Rhs, class Destination>
    void solve_columns(const Rhs& b, Destination& x, bool has_guess) const {
        const on_device& own = loaded();
        const solve_options options{
            .tolerance = tolerance_,
            .max_iterations = static_cast<std::size_t>(maxIterations()),
            .restart = static_cast<std::size_t>(std::clamp<Eigen::Index>(restart_, 1, 1000)),
            .record_history = true};
        const typename Rhs::PlainObject right = b; // x may be b
        for (Eigen::Index k = 0; k < right.cols(); ++k) {
            const vector<Scalar> column = from_eigen(own.a.context(), right.col(k));
            vector<Scalar> found = has_guess ? from_eigen(own.a.context(), x.col(k))
                                             : vector<Scalar>(own.a.context(), own.a.cols());
            const solve_report report = own.m ? Method{}(own.fast, column, found, *own.m, options)
                                              : Method{}(own.fast, column, found, options);
            x.col(k) = to_eigen(found);
            if (info_ == Eigen::Success) info_ = info_of(report, tolerance_);
            iterations_ = std::max(iterations_, static_cast<Eigen::Index>(report.iterations));
            if (!(report.residual <= error_) && !std::isnan(error_))
                error_ = static_cast<RealScalar>(report.residual);
        }
    }

    std::optional<sparsecl::context> ctx_;
    std::unique_ptr<on_device> loaded_;
    RealScalar tolerance_ = epsilon;
    Eigen::Index max_iterations_ = -1;
    Eigen::Index restart_ = 30;
    mutable Eigen::ComputationInfo info_ = Eigen::InvalidInput;
    mutable Eigen::Index iterations_ = 0;
    mutable RealScalar error_ = 0;
};

} // namespace sparsecl::detail::eigen

namespace sparsecl::eigen {

template <class Matrix, int UpLo = Eigen::Lower,
          class Preconditioner = Eigen::DiagonalPreconditioner<typename Matrix::Scalar>>
using ConjugateGradient =
    detail::eigen::iterative_solver<decltype(cg), Matrix, UpLo, Preconditioner>;

template <class Matrix, int UpLo = Eigen::Lower,
          class Preconditioner = Eigen::IdentityPreconditioner>
using MINRES = detail::eigen::iterative_solver<decltype(minres), Matrix, UpLo, Preconditioner>;

template <class Matrix,
          class Preconditioner = Eigen::DiagonalPreconditioner<typename Matrix::Scalar>>
using BiCGSTAB = detail::eigen::iterative_solver<decltype(bicgstab), Matrix,
                                                 Eigen::Lower | Eigen::Upper, Preconditioner>;

template <class Matrix,
          class Preconditioner = Eigen::DiagonalPreconditioner<typename Matrix::Scalar>>
using GMRES = detail::eigen::iterative_solver<decltype(gmres), Matrix, Eigen::Lower | Eigen::Upper,
                                              Preconditioner>;

} // namespace sparsecl::eigen

// NOLINTEND(readability-identifier-naming)
