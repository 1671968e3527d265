// Eigen's view of host arrays, for independent answers.
#pragma once

#include "values.hpp"

#include <Eigen/SparseCore>

namespace test {

template <class Value>
using eigen_vector = Eigen::Matrix<Value, Eigen::Dynamic, 1>;

template <class Value, class Index>
auto eigen(const scl::host_csr<Value, Index>& a) {
    return Eigen::Map<const Eigen::SparseMatrix<Value, Eigen::RowMajor, Index>>(
        static_cast<Eigen::Index>(a.rows), static_cast<Eigen::Index>(a.cols),
        static_cast<Eigen::Index>(a.nnz()), a.row_offsets.data(), a.columns.data(),
        a.values.data());
}

template <class Value>
auto eigen(const std::vector<Value>& x) {
    return Eigen::Map<const eigen_vector<Value>>(x.data(), static_cast<Eigen::Index>(x.size()));
}

template <class Value>
using eigen_matrix = Eigen::Matrix<Value, Eigen::Dynamic, Eigen::Dynamic>;

template <class Value>
eigen_matrix<Value> eigen(const scl::host_dense<Value>& a) {
    eigen_matrix<Value> copy(a.rows, a.cols);
    for (std::size_t i = 0; i < a.rows; ++i)
        for (std::size_t j = 0; j < a.cols; ++j)
            copy(static_cast<Eigen::Index>(i), static_cast<Eigen::Index>(j)) = a(i, j);
    return copy;
}

template <class Value>
std::vector<Value> to_std(const eigen_vector<Value>& x) {
    return {x.data(), x.data() + x.size()};
}

template <class Value, class Index>
double relative_residual(const scl::host_csr<Value, Index>& a, const std::vector<Value>& b,
                         const std::vector<Value>& x) {
    const eigen_vector<Value> r = eigen(b) - eigen(a) * eigen(x);
    return static_cast<double>(r.norm() / eigen(b).norm());
}

} // namespace test
