// What Eigen asks of any solver, iterative or direct.
#pragma once

#include "eigen_types.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are Eigen's

namespace sparsecl::detail::eigen {

inline void require_rows(Eigen::Index given, Eigen::Index needed, std::string_view what) {
    if (given != needed) fail<dimension_error>({what, " has ", given, " rows, and needs ", needed});
}

template <class Solver, class Matrix>
class solver_base : public Eigen::SparseSolverBase<Solver> {
public:
    using MatrixType = Matrix;
    using Scalar = typename Matrix::Scalar;
    using RealScalar = typename Matrix::RealScalar;
    using StorageIndex = typename Matrix::StorageIndex;
    enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic };

    template <class Rhs>
    [[nodiscard]] auto solve(const Rhs& b) const {
        require_rows(b.rows(), this->derived().rows(), "b");
        return solver_base::SparseSolverBase::solve(b);
    }
};

} // namespace sparsecl::detail::eigen

// NOLINTEND(readability-identifier-naming)
