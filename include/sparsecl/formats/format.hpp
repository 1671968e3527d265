// The concepts by which operations take a sparse matrix in any format.
#pragma once

#include "../dense/dense_matrix.hpp"
#include "row_reader.hpp"

namespace sparsecl::detail {

/// The base of every format and of the transposed views. Each has value_type, index_type, rows(),
/// cols() and context(), and an inside that leads to a sparse_storage.
struct format_tag {};

template <class Matrix>
concept sparse_format = std::derived_from<Matrix, format_tag>;

/// distributed/matrix.hpp sets it for its matrices.
template <class Matrix>
inline constexpr bool is_distributed_matrix = false;

template <class Matrix>
concept distributed_matrix = is_distributed_matrix<std::remove_cvref_t<Matrix>>;

template <class Matrix, class Value>
concept distributed_matrix_of = distributed_matrix<Matrix> && std::same_as<value_of<Matrix>, Value>;

/// A matrix that owns its entries, unlike a transposed view.
template <class Matrix>
concept writable_format = sparse_format<Matrix> && requires(Matrix& a) {
    a.clear();
};

template <class Matrix>
concept floating_format = sparse_format<Matrix> && floating_value<value_of<Matrix>>;

template <class Matrix, class Value, class Index>
concept format_of = sparse_format<Matrix> && std::same_as<value_of<Matrix>, Value> &&
    std::same_as<typename Matrix::index_type, Index>;

template <class Matrix, class Value, class Index>
concept writable_format_of = writable_format<Matrix> && format_of<Matrix, Value, Index>;

/// Any format with the value and index types of `Other`.
template <class Matrix, class Other>
concept format_like = format_of < Matrix,
        value_of<Other>,
typename Other::index_type > ;

/// What a format can be converted from.
template <class Matrix, class Value, class Index>
concept source_of = format_of<Matrix, Value, Index> ||
    (any_dense<Matrix>&& std::same_as<value_of<Matrix>, Value>);

template <class Matrix>
concept any_matrix = sparse_format<Matrix> || any_dense<Matrix>;

/// A dense matrix becomes one with 32-bit indices, unless others are named.
template <class Matrix>
struct index_for : std::type_identity<std::int32_t> {};
template <sparse_format Matrix>
struct index_for<Matrix> : std::type_identity<typename Matrix::index_type> {};
template <class Matrix>
using index_of = typename index_for<Matrix>::type;

template <sparse_format Matrix>
auto& storage_of(const Matrix& a) {
    const auto& inside = access::inside(a);
    if (!inside) fail_moved_from();
    return *inside;
}

template <sparse_format Matrix>
row_reader reader_of(const Matrix& a) {
    return storage_of(a).reader();
}

void require_square(std::size_t rows, std::size_t cols, std::string_view who);

void require_system_shape(const context& owner, std::size_t rows, const strided& b,
                          const strided& x);

inline constexpr const char* usual_pivot_advice = "it is missing, zero or not finite";

[[noreturn]] void fail_pivot(std::string_view who, std::size_t row,
                             std::string_view advice = usual_pivot_advice);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "format.ipp"
#endif
