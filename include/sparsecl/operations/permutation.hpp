// The rows and columns of a sparse matrix that lists name, as a CSR matrix. All of these wait.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../formats/pattern_steps.hpp"

namespace sparsecl {
namespace detail {

/// A checked copy of a user's list of `size` rows or columns, each named once.
buffer checked_permutation(const strided& order, std::size_t size, std::string_view what);

/// The columns are taken as rows of the transpose, and turning that back sorts them.
csr_arrays take_listed(const csr_arrays& a, const buffer& rows, const buffer& columns);

/// Rows are repeated last, so that no step is larger than both A and the result.
csr_arrays take_repeated(const csr_arrays& a, const buffer& rows, const buffer& columns);

template <class Matrix>
using index_list = vector_view<const index_of<Matrix>>;

} // namespace detail

/// Element (i, j) is A's (rows[i], columns[j]). The lists may be in any order, and may repeat.
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> submatrix(const A& a, const detail::index_list<A>& rows,
                                            const detail::index_list<A>& columns) {
    using namespace detail;
    return result_like<A>(take_repeated(storage_of(a).arrays(),
                                        checked_copy(range_of(rows), a.rows(), "row"),
                                        checked_copy(range_of(columns), a.cols(), "column")));
}

/// The same, for lists that name each row and each column once.
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> permute(const A& a, const detail::index_list<A>& rows,
                                          const detail::index_list<A>& columns) {
    using namespace detail;
    return result_like<A>(take_listed(storage_of(a).arrays(),
                                      checked_permutation(range_of(rows), a.rows(), "row"),
                                      checked_permutation(range_of(columns), a.cols(), "column")));
}

/// Element (i, j) is A's (order[i], order[j]).
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> permute(const A& a, const detail::index_list<A>& order) {
    using namespace detail;
    require_square(a.rows(), a.cols(), "a symmetric permutation");
    const buffer list = checked_permutation(range_of(order), a.rows(), "row");
    return result_like<A>(take_listed(storage_of(a).arrays(), list, list));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "permutation.ipp"
#endif
