// Parts of a sparse matrix, as CSR matrices of their own. All of these wait.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "selection.hpp"

namespace sparsecl {
namespace detail {

csr_arrays submatrix(const csr_arrays& a, const row_selection& block);

csr_arrays drop_small(const csr_arrays& a, const scalar& threshold);

csr_arrays without_added_zeros(const csr_arrays& a);

} // namespace detail

/// The `rows` x `cols` elements from (`row`, `col`).
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> submatrix(const A& a, std::size_t row, std::size_t col,
                                            std::size_t rows, std::size_t cols) {
    return detail::result_like<A>(
        detail::submatrix(detail::storage_of(a).arrays(), {rows, cols, row, col}));
}

/// The entries (i, j) with j - i <= `diagonal`. So -1 leaves the main diagonal out.
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> lower_triangle(const A& a, std::ptrdiff_t diagonal = 0) {
    return detail::result_like<A>(
        detail::take_rows(detail::storage_of(a).arrays(),
                          {.rows = a.rows(), .cols = a.cols(), .last_diagonal = diagonal}));
}

/// The entries (i, j) with j - i >= `diagonal`. So 1 leaves the main diagonal out.
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> upper_triangle(const A& a, std::ptrdiff_t diagonal = 0) {
    return detail::result_like<A>(
        detail::take_rows(detail::storage_of(a).arrays(),
                          {.rows = a.rows(), .cols = a.cols(), .first_diagonal = diagonal}));
}

/// Without the entries whose magnitude is at most `threshold`. NaN stays.
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> drop_small(const A& a,
                                             detail::real_of<detail::value_of<A>> threshold = 0) {
    if (!(threshold >= 0))
        detail::fail<invalid_argument>({"the threshold for dropping entries must be zero or more"});
    return detail::result_like<A>(
        detail::drop_small(detail::storage_of(a).arrays(), detail::scalar(threshold)));
}

/// Without the zeros that MCSR or a block format has added, to this matrix or to one that it was
/// converted or transposed from. The zeros that were given stay.
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> without_added_zeros(const A& a) {
    return detail::result_like<A>(detail::without_added_zeros(detail::storage_of(a).arrays()));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "extraction.ipp"
#endif
