// The rows and columns of a sparse matrix that lists name, as a CSR matrix. All of these wait.
#pragma once

#include "selection.hpp"
#include "transposed.hpp"

namespace sparsecl {
namespace detail {

/// A checked copy of a user's list of `size` rows or columns, each named once.
inline buffer checked_permutation(const strided& order, std::size_t size, std::string_view what) {
    if (order.size != size)
        fail<dimension_error>(
            {"a permutation of ", size, " ", what, "s needs that many indices, not ", order.size});
    buffer list = checked_copy(order, size, what);
    const sorted_keys sorted = sort(list, size);
    const buffer flags = buffer::scratch(list.owner(), list.type(), size + 1);
    map(list.owner(), list_program(list.type()), "flag_repeats", size, sorted.keys, flags);
    if (const buffer repeats = compact(flags); repeats.size() != 0)
        fail<invalid_argument>(
            {"the indices are no permutation: they name ", what, " ",
             index_at(sorted.keys, static_cast<std::size_t>(index_at(repeats, 0))),
             " more than once"});
    return list;
}

/// The columns are taken as rows of the transpose, and turning that back sorts them.
inline csr_arrays take_listed(const csr_arrays& a, const buffer& rows, const buffer& columns) {
    require_same_context(a.pattern.owner(), rows.owner());
    require_same_context(a.pattern.owner(), columns.owner());
    csr_arrays c = a;
    for (const buffer* list : {&rows, &columns}) {
        c = take_rows(c, {.rows = list->size(), .cols = c.pattern.cols, .list = *list});
        c = transpose(c, transpose_pattern(c.pattern));
    }
    return c;
}

/// Rows are repeated last, so that no step is larger than both A and the result.
inline csr_arrays take_repeated(const csr_arrays& a, const buffer& rows, const buffer& columns) {
    const context& ctx = a.pattern.owner();
    require_same_context(ctx, rows.owner());
    const buffer places = buffer::scratch(ctx, rows.type(), a.pattern.rows + 1);
    places.set_to_zero();
    map(ctx, list_program(rows.type()), "flag_listed", rows.size(), rows, places);
    const csr_arrays once = take_listed(a, compact(places), columns);
    return take_rows(once, {.rows = rows.size(),
                            .cols = columns.size(),
                            .list = gathered(rows, strided::whole(places))});
}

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
