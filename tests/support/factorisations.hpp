// Eigen's factorisations, for independent answers. They are compiled once, in the widest type.
#pragma once

#include "eigen.hpp"

namespace test {

using wide_matrix = eigen_matrix<complex_double>;

wide_matrix wide_inverse(const wide_matrix& a);
/// The logarithm, whose imaginary part is the phase.
complex_double log_determinant(const wide_matrix& a);
/// By Householder's QR.
wide_matrix wide_least_squares(const wide_matrix& a, const wide_matrix& b);
wide_matrix orthonormal_basis(const wide_matrix& columns);
/// Those of M A, for a Hermitian M and a definite A, from the least.
Eigen::VectorXd eigenvalues_of_product(const wide_matrix& m, const wide_matrix& a);
Eigen::VectorXd solve_by_lu(const scl::host_csr<double>& a, const Eigen::VectorXd& b);

template <class Value>
eigen_matrix<Value> narrowed(const wide_matrix& a) {
    if constexpr (scl::detail::is_complex<Value>)
        return a.cast<Value>();
    else
        return a.real().cast<Value>();
}

template <class Matrix>
auto inverse(const Matrix& a) {
    using value = typename Matrix::Scalar;
    return narrowed<value>(wide_inverse(eigen_matrix<value>(a).template cast<complex_double>()));
}

template <class Value>
eigen_vector<Value> least_squares(const eigen_matrix<Value>& a, const std::vector<Value>& b) {
    return narrowed<Value>(wide_least_squares(a.template cast<complex_double>(),
                                              eigen(b).template cast<complex_double>()));
}

} // namespace test
