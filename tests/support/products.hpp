// Eigen's answers for operations whose result is a sparse matrix, and checks against them.
#pragma once

#include "catch.hpp"
#include "device.hpp"
#include "eigen.hpp"

#include <sparsecl/sparsecl.hpp>

namespace test {

template <class Value, class Index, class Expression>
scl::host_csr<Value, Index> from_eigen(const Expression& expression) {
    Eigen::SparseMatrix<Value, Eigen::RowMajor, Index> a = expression;
    a.makeCompressed();
    return {static_cast<std::size_t>(a.rows()),
            static_cast<std::size_t>(a.cols()),
            {a.outerIndexPtr(), a.outerIndexPtr() + a.rows() + 1},
            {a.innerIndexPtr(), a.innerIndexPtr() + a.nonZeros()},
            {a.valuePtr(), a.valuePtr() + a.nonZeros()}};
}

/// Eigen too keeps the entries that cancel.
template <class Value, class Index>
scl::host_csr<Value, Index> product_of(const scl::host_csr<Value, Index>& a,
                                       const scl::host_csr<Value, Index>& b) {
    if (a.nnz() == 0 || b.nnz() == 0)
        return {a.rows, b.cols, std::vector<Index>(a.rows + 1), {}, {}};
    return from_eigen<Value, Index>(eigen(a) * eigen(b));
}

/// The elements of `a` at the entries of `mask`.
template <class Value, class Index>
scl::host_csr<Value, Index> masked(const scl::host_csr<Value, Index>& a,
                                   scl::host_csr<Value, Index> mask) {
    const auto elements = eigen(a);
    for (std::size_t row = 0, k = 0; row < a.rows; ++row)
        for (; k < static_cast<std::size_t>(mask.row_offsets[row + 1]); ++k)
            mask.values[k] = elements.coeff(static_cast<Eigen::Index>(row), mask.columns[k]);
    return mask;
}

template <class Value, class Index>
scl::host_csr<Value, Index> with_new_values(scl::host_csr<Value, Index> a, std::size_t seed) {
    a.values = random(seed).values<Value>(a.nnz());
    return a;
}

/// The first place where two lists differ, which is easier to read than both.
template <class T>
std::string difference(const std::vector<T>& found, const std::vector<T>& expected) {
    const auto [left, right] =
        std::mismatch(found.begin(), found.end(), expected.begin(), expected.end());
    if (left == found.end() && right == expected.end()) return "";
    return scl::detail::join(
        {"at ", left - found.begin(), " of ", found.size(), " and ", expected.size()});
}

template <class Value, class Index>
void check_pattern(const scl::host_csr<Value, Index>& found,
                   const scl::host_csr<Value, Index>& expected) {
    CHECK(std::pair(found.rows, found.cols) == std::pair(expected.rows, expected.cols));
    CHECK(difference(found.row_offsets, expected.row_offsets) == "");
    CHECK(difference(found.columns, expected.columns) == "");
}

template <class Matrix, class Value, class Index>
void check_equal(const Matrix& matrix, const scl::host_csr<Value, Index>& expected) {
    const scl::host_csr<Value, Index> found = matrix.to_host();
    check_pattern(found, expected);
    CHECK(difference(found.values, expected.values) == "");
}

} // namespace test
