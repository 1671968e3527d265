#include "factorisations.hpp"

#include <Eigen/Dense>
#include <Eigen/SparseLU>

namespace test {

wide_matrix wide_inverse(const wide_matrix& a) {
    return a.inverse();
}

complex_double log_determinant(const wide_matrix& a) {
    const Eigen::PartialPivLU<wide_matrix> factors(a);
    const auto sign = static_cast<double>(factors.permutationP().determinant());
    return factors.matrixLU().diagonal().array().log().sum() + std::log(complex_double(sign));
}

wide_matrix wide_least_squares(const wide_matrix& a, const wide_matrix& b) {
    return a.householderQr().solve(b);
}

wide_matrix orthonormal_basis(const wide_matrix& columns) {
    const wide_matrix q = columns.householderQr().householderQ();
    return q.leftCols(columns.cols());
}

Eigen::VectorXd eigenvalues_of_product(const wide_matrix& m, const wide_matrix& a) {
    const wide_matrix root = a.llt().matrixL();
    const wide_matrix turned = root.adjoint();
    const wide_matrix similar = wide_matrix(turned * m) * root;
    return Eigen::SelfAdjointEigenSolver<wide_matrix>(similar).eigenvalues();
}

Eigen::VectorXd solve_by_lu(const scl::host_csr<double>& a, const Eigen::VectorXd& b) {
    return Eigen::SparseLU<Eigen::SparseMatrix<double>>(eigen(a)).solve(b);
}

} // namespace test
