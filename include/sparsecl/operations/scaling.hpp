// Scales the rows or the columns of a sparse matrix in place.
#pragma once

#include "../formats/format.hpp"
#include "row_pieces.hpp"

namespace sparsecl {
namespace detail {

/// A vector of the matrix's value type or, for a complex one, of its real type.
template <class Vector, class Matrix>
concept factors_for = any_vector<Vector> &&
    (std::same_as<value_of<Vector>, value_of<Matrix>> ||
     std::same_as<value_of<Vector>, real_of<value_of<Matrix>>>);

inline void scale_entries(sparse_storage& a, const strided& factors, bool by_column) {
    require_same_context(a.pattern.owner(), factors.owner());
    const std::size_t needed = by_column ? a.pattern.cols : a.pattern.rows;
    if (factors.size != needed)
        fail<dimension_error>({"scaling ", needed, by_column ? " columns" : " rows",
                               " needs as many factors, not ", factors.size});
    a.require_writable();
    const row_reader rows = a.reader();
    recipe program = task_program(rows, kernels::scaling);
    program.define("REAL_FACTORS", factors.type() != a.values.type() ? 1 : 0);
    change_stored(a, rows, program, "scale_entries", static_cast<cl_uint>(by_column),
                  apart_from(factors, strided::whole(rows.values)));
}

} // namespace detail

/// A = diag(factors) A, enqueued. The first call for a pattern waits.
template <detail::writable_format A, detail::factors_for<A> Vector>
void scale_rows(const Vector& factors, A& a) {
    detail::scale_entries(detail::storage_of(a), detail::range_of(factors), false);
}

/// A = A diag(factors)
template <detail::writable_format A, detail::factors_for<A> Vector>
void scale_columns(const Vector& factors, A& a) {
    detail::scale_entries(detail::storage_of(a), detail::range_of(factors), true);
}

} // namespace sparsecl
