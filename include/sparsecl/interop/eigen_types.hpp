// Copies between Eigen's sparse and dense types and ours.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../operations/elementwise.hpp"
#include "../operations/extraction.hpp"
#include "../operations/transposed.hpp"

#include <Eigen/Sparse>

namespace sparsecl {
namespace detail::eigen {

/// In the order in which Eigen holds them.
template <class Index, class Derived>
auto entries_of(const Eigen::SparseMatrixBase<Derived>& a) {
    using value = typename Derived::Scalar;
    require_index_holds<Index>(static_cast<std::size_t>(a.rows()), "rows");
    require_index_holds<Index>(static_cast<std::size_t>(a.cols()), "columns");
    std::vector<triplet<value, Index>> entries;
    const Eigen::internal::evaluator<Derived> lines(a.derived());
    for (Eigen::Index line = 0; line < a.outerSize(); ++line)
        for (typename decltype(lines)::InnerIterator entry(lines, line); entry; ++entry) {
            // A map may hold anything.
            if (entry.index() < 0 || entry.index() >= a.innerSize())
                fail<invalid_argument>({"entry (", entry.row(), ", ", entry.col(),
                                        ") is outside a ", a.rows(), " x ", a.cols(), " matrix"});
            entries.push_back(
                {static_cast<Index>(entry.row()), static_cast<Index>(entry.col()), entry.value()});
        }
    return entries;
}

/// As from_eigen(), for a matrix that will get no set_values().
template <class Derived>
csr_matrix<typename Derived::Scalar> copy_of(const context& ctx,
                                             const Eigen::SparseMatrixBase<Derived>& a) {
    return {ctx, assemble(static_cast<std::size_t>(a.rows()), static_cast<std::size_t>(a.cols()),
                          entries_of<std::int32_t>(a))};
}

/// `UpLo` says which triangle stands for a self-adjoint matrix, or is both for the matrix as it is.
template <int UpLo, class Derived>
csr_matrix<typename Derived::Scalar> whole_matrix(const context& ctx, const Derived& a) {
    if constexpr (UpLo == (Eigen::Lower | Eigen::Upper)) {
        return copy_of(ctx, a);
    } else {
        require_square(static_cast<std::size_t>(a.rows()), static_cast<std::size_t>(a.cols()),
                       "a self-adjoint solver");
        const auto given = copy_of(ctx, a);
        const auto part = [&](std::ptrdiff_t from_diagonal) {
            return UpLo == Eigen::Lower ? lower_triangle(given, -from_diagonal)
                                        : upper_triangle(given, from_diagonal);
        };
        return add(part(0), conjugate_transpose(part(1)));
    }
}

} // namespace detail::eigen

/// A csr_matrix from any sparse matrix, map or expression, compressed or not.
template <index_value Index = std::int32_t, class Derived>
[[nodiscard]] csr_matrix<typename Derived::Scalar, Index>
from_eigen(const context& ctx, const Eigen::SparseMatrixBase<Derived>& a) {
    return {ctx, detail::assemble_given(static_cast<std::size_t>(a.rows()),
                                        static_cast<std::size_t>(a.cols()),
                                        detail::eigen::entries_of<Index>(a))};
}

/// A vector from what Eigen knows to be one, or else a dense_matrix in the same order.
template <class Derived, class = typename Derived::PlainArray>
[[nodiscard]] auto from_eigen(const context& ctx, const Derived& a) {
    using value = typename Derived::Scalar;
    const auto& plain = a.derived().eval();
    const std::span<const value> elements(plain.data(), static_cast<std::size_t>(plain.size()));
    if constexpr (Derived::IsVectorAtCompileTime != 0)
        return vector<value>(ctx, elements);
    else
        return dense_matrix<value>(ctx, static_cast<std::size_t>(a.rows()),
                                   static_cast<std::size_t>(a.cols()), elements,
                                   plain.IsRowMajor ? layout::row_major : layout::column_major);
}

/// Row-major. Assign it to get another order or index type. Waits.
template <detail::sparse_format A>
[[nodiscard]] auto to_eigen(const A& a) {
    using result = Eigen::SparseMatrix<detail::value_of<A>, Eigen::RowMajor, detail::index_of<A>>;
    const auto host = a.to_host();
    return result(Eigen::Map<const result>(
        static_cast<Eigen::Index>(host.rows), static_cast<Eigen::Index>(host.cols),
        static_cast<Eigen::Index>(host.nnz()), host.row_offsets.data(), host.columns.data(),
        host.values.data()));
}

template <detail::any_vector X>
[[nodiscard]] auto to_eigen(const X& x) {
    Eigen::Matrix<detail::value_of<X>, Eigen::Dynamic, 1> result(
        static_cast<Eigen::Index>(x.size()));
    detail::download(detail::range_of(x), result.data());
    return result;
}

template <detail::any_dense A>
[[nodiscard]] auto to_eigen(const A& a) {
    using result = Eigen::Matrix<detail::value_of<A>, Eigen::Dynamic, Eigen::Dynamic>;
    const bool by_row = a.order() == layout::row_major;
    result lines(static_cast<Eigen::Index>(by_row ? a.cols() : a.rows()),
                 static_cast<Eigen::Index>(by_row ? a.rows() : a.cols()));
    detail::download(detail::block_of(a), lines.data());
    if (by_row) lines.transposeInPlace();
    return lines;
}

} // namespace sparsecl
