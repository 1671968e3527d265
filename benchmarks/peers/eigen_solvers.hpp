// Eigen's iterative solvers, each with each of its preconditioners.
#pragma once

#include <sparsecl/host/host_matrix.hpp>

#include <Eigen/Sparse>

#include <iostream> // which Eigen's unsupported module uses without including it
#include <unsupported/Eigen/IterativeSolvers>

namespace bench {

struct eigen_outcome {
    std::string method;
    Eigen::Index iterations = 0;
    /// The true one, whatever the solver believes.
    double residual = HUGE_VAL;
};

/// For b = ones: of those that reach the tolerance the one with the fewest iterations, or else the
/// one that comes nearest.
template <class Value>
eigen_outcome best_of_eigen(const sparsecl::host_csr<Value>& host, double tolerance,
                            Eigen::Index most_iterations) {
    using namespace Eigen;
    using matrix = SparseMatrix<Value>;
    const auto n = static_cast<Index>(host.rows);
    const matrix a = Map<const SparseMatrix<Value, RowMajor>>(
        n, n, static_cast<Index>(host.nnz()), host.row_offsets.data(), host.columns.data(),
        host.values.data());
    const VectorX<Value> b = VectorX<Value>::Ones(n);

    eigen_outcome best;
    const auto attempt = [&](const char* name, auto&& solver) {
        solver.compute(a);
        if (solver.info() != Success) return;
        solver.setMaxIterations(best.residual <= tolerance ? best.iterations : most_iterations);
        eigen_outcome found{name};
        VectorX<Value> x = VectorX<Value>::Zero(n);
        // Its own measure of the residual may be too kind, so it gets to go on with a stricter one.
        for (const double aim : {tolerance, tolerance / 1e2, tolerance / 1e4}) {
            x = solver.setTolerance(aim).solveWithGuess(b, x).eval();
            found.iterations += std::max<Index>(solver.iterations(), 1);
            found.residual = (b - a * x).norm() / b.norm();
            if (found.residual <= tolerance || solver.info() != Success) break;
        }
        const bool both_solve = std::max(found.residual, best.residual) <= tolerance;
        if (both_solve ? found.iterations < best.iterations : found.residual < best.residual)
            best = found;
    };
    attempt("BiCGSTAB, ILUT", BiCGSTAB<matrix, IncompleteLUT<Value>>());
    attempt("GMRES, ILUT", GMRES<matrix, IncompleteLUT<Value>>());
    if ((a - matrix(a.adjoint())).norm() == 0) {
        constexpr int both = Lower | Upper;
        // Eigen's IC needs a stored diagonal.
        if ((a.diagonal().array() != Value{}).all())
            attempt("CG, IC", ConjugateGradient<matrix, both, IncompleteCholesky<Value>>());
        attempt("CG, Jacobi", ConjugateGradient<matrix, both>());
        if constexpr (std::is_same_v<Value, double>) attempt("MINRES", MINRES<matrix, both>());
    }
    attempt("BiCGSTAB, Jacobi", BiCGSTAB<matrix>());
    attempt("BiCGSTAB", BiCGSTAB<matrix, IdentityPreconditioner>());
    attempt("GMRES, Jacobi", GMRES<matrix>());
    attempt("LSCG", LeastSquaresConjugateGradient<matrix>());
    return best;
}

} // namespace bench
