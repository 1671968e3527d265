// Parts of a sparse matrix, as CSR matrices of their own. All of these wait.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "selection.hpp"
#include "transposed_pattern.hpp"

namespace sparsecl {
namespace detail {

inline csr_arrays submatrix(const csr_arrays& a, const row_selection& block) {
    const csr_pattern& from = a.pattern;
    if (block.first_row > from.rows || block.rows > from.rows - block.first_row ||
        block.first_col > from.cols || block.cols > from.cols - block.first_col)
        fail<dimension_error>({block.rows, " x ", block.cols, " elements from (", block.first_row,
                               ", ", block.first_col, ") reach outside a ", from.rows, " x ",
                               from.cols, " matrix"});
    return take_rows(a, block);
}

inline csr_arrays drop_small(const csr_arrays& a, const scalar& threshold) {
    const buffer flags = flags_for(a.pattern);
    map(flags.owner(), a.program(kernels::select_entries), "flag_large", a.pattern.nnz(), a.values,
        threshold, flags);
    return keep_flagged(a, flags);
}

/// The pattern without the zeros that any format has added to it, or to its transpose.
inline const csr_pattern& given_pattern(const csr_pattern& pattern) {
    const csr_pattern& first = first_origin(pattern);
    const auto& turned = first.cache->turned_origin;
    return turned ? transposed_pattern_of(given_pattern(*turned)).pattern : first;
}

inline csr_arrays without_added_zeros(const csr_arrays& a) {
    const csr_pattern& given = given_pattern(a.pattern);
    const buffer flags = flags_for(a.pattern);
    launch(flags.owner(), a.program(kernels::select_entries), "flag_given",
           groups_for_entries(flags.owner(), a.pattern.nnz()), a, given.row_offsets, given.columns,
           flags);
    return keep_flagged(a, flags);
}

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
