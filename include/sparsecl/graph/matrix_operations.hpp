// A user's operators on the stored entries of a matrix in any format, and its rows and columns as
// sparse vectors.
#pragma once

#include "../operations/selection.hpp"
#include "oriented.hpp"
#include "vector_operations.hpp"

namespace sparsecl {
namespace detail {

void map_entries(const operator_definition& op, operator_kind kind, const csr_arrays& a,
                 const buffer& results);

/// A product that ignores its vector.
buffer reduce_rows(const monoid& sum, oriented a);

/// `what` the user asked for is a row of `a`. If that is a column of the stored matrix, each of its
/// rows is searched, which is quicker than a transpose.
sparse_data extract_row(oriented a, std::size_t row, const number& fill, std::string_view what);

template <class A>
using line_of = sparse_vector<value_of<A>, index_of<A>>;

} // namespace detail

/// A CSR matrix of `To` that shares A's pattern, with op(x) for each entry.
template <class To = void, detail::sparse_format A>
[[nodiscard]] auto map(const unary_operator& op, const A& a) {
    using namespace detail;
    using value = chosen_value<To, A>;
    const csr_arrays from = storage_of(a).arrays();
    const buffer values = buffer::recycled(a.context(), tag_of<value>, a.nnz());
    map_entries(access::inside(op), operator_kind::unary, from, values);
    return result_like<csr_matrix<value, index_of<A>>>({from.pattern, values});
}

/// The entries for which `op` holds, in CSR. Waits.
template <detail::sparse_format A>
[[nodiscard]] detail::csr_like<A> select(const select_operator& op, const A& a) {
    using namespace detail;
    const csr_arrays from = storage_of(a).arrays();
    const buffer flags = flags_for(from.pattern);
    map_entries(access::inside(op), operator_kind::select, from, flags);
    return result_like<A>(keep_flagged(from, flags));
}

/// The sum of the entries, each converted to `To`. Waits.
template <class To = void, detail::sparse_format A>
[[nodiscard]] detail::chosen_value<To, A> reduce(const monoid& sum, const A& a) {
    using namespace detail;
    return reduce<To>(sum, access::wrap<vector<value_of<A>>>(storage_of(a).values_by_row()));
}

/// The sum of each row, which is the monoid's identity for an empty one.
template <detail::sparse_format A>
[[nodiscard]] vector<detail::value_of<A>> reduce_rows(const monoid& sum, const A& a) {
    using namespace detail;
    return access::wrap<vector<value_of<A>>>(detail::reduce_rows(sum, oriented_of(a)));
}

template <detail::sparse_format A>
[[nodiscard]] vector<detail::value_of<A>> reduce_columns(const monoid& sum, const A& a) {
    using namespace detail;
    return access::wrap<vector<value_of<A>>>(detail::reduce_rows(sum, oriented_of(a).turned()));
}

/// A stored value that equals `fill` is no entry of the result. May wait.
template <detail::sparse_format A>
[[nodiscard]] detail::line_of<A> extract_row(const A& a, std::size_t row,
                                             detail::value_of<A> fill = {}) {
    using namespace detail;
    return access::wrap<line_of<A>>(detail::extract_row(oriented_of(a), row, fill, "row"));
}

template <detail::sparse_format A>
[[nodiscard]] detail::line_of<A> extract_column(const A& a, std::size_t column,
                                                detail::value_of<A> fill = {}) {
    using namespace detail;
    return access::wrap<line_of<A>>(
        detail::extract_row(oriented_of(a).turned(), column, fill, "column"));
}

/// Whether A stores (j, i) wherever it stores (i, j). The first call for a pattern waits.
template <detail::sparse_format A>
[[nodiscard]] bool has_symmetric_pattern(const A& a) {
    using namespace detail;
    const sparse_storage& stored = *oriented_of(a).stored;
    std::optional<bool>& known = stored.pattern.record().is_symmetric;
    if (stored.pattern.rows != stored.pattern.cols) return false;
    if (known) return *known;
    const csr_pattern own = stored.csr();
    return known.emplace(are_equal(own, transposed_pattern_of(own).pattern));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "matrix_operations.ipp"
#endif
