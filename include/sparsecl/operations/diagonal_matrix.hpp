// Diagonal and identity matrices in CSR.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../primitives/scan.hpp"
#include "result.hpp"

namespace sparsecl {
namespace detail {

/// Its values are still to be written.
inline csr_arrays diagonal_of_size(const context& ctx, std::size_t size, type_tag index,
                                   type_tag value) {
    require_room_for(size, "entries of a diagonal matrix", ctx, index, value);
    csr_arrays a = allocate_result(buffer::recycled(ctx, index, size + 1), size, size, value);
    for (const buffer* list : {&a.pattern.row_offsets, &a.pattern.columns})
        map(ctx, list_program(index), "count_up", list->size(), *list);
    a.pattern.cache->longest = std::min<std::size_t>(size, 1);
    return a;
}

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
