// Diagonal and identity matrices in CSR.
#pragma once

#include "../formats/csr_matrix.hpp"

namespace sparsecl {
namespace detail {

/// Its values are still to be written.
csr_arrays diagonal_of_size(const context& ctx, std::size_t size, type_tag index, type_tag value);

} // namespace detail

/// Stores every element of the vector, zeros too.
template <index_value Index = std::int32_t, detail::any_vector Vector>
[[nodiscard]] csr_matrix<detail::value_of<Vector>, Index> diagonal_matrix(const Vector& diagonal) {
    using namespace detail;
    const strided from = range_of(diagonal);
    const csr_arrays a = diagonal_of_size(from.owner(), from.size, tag_of<Index>, from.type());
    copy_disjoint(from, strided::whole(a.values));
    return result_like<csr_matrix<value_of<Vector>, Index>>(a);
}

template <numeric_value Value, index_value Index = std::int32_t>
[[nodiscard]] csr_matrix<Value, Index> identity_matrix(const context& ctx, std::size_t size) {
    using namespace detail;
    const csr_arrays a = diagonal_of_size(ctx, size, tag_of<Index>, tag_of<Value>);
    fill_range(strided::whole(a.values), scalar(Value{1}));
    return result_like<csr_matrix<Value, Index>>(a);
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "diagonal_matrix.ipp"
#endif
