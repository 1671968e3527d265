// A user's OpenCL buffers as our vectors and matrices, and ours as buffers. Nothing is copied.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../opencl/foreign_memory.hpp"

namespace sparsecl {
namespace detail {

template <class Value>
buffer wrapped(const context& ctx, cl_mem memory, std::size_t count, std::string_view what) {
    buffer result = buffer::foreign(ctx, tag_of<std::remove_const_t<Value>>, count, memory, what);
    if (!std::is_const_v<Value> && count != 0 && is_read_only(memory))
        fail<invalid_argument>(
            {"the buffer of ", what, " is CL_MEM_READ_ONLY; wrap it with a const value type"});
    return result;
}

/// Throws unless a user's pattern is one that we would store. Waits.
void validate_on_device(const csr_pattern& given);

} // namespace detail

/// The first `size` elements of `memory`, to which it keeps a reference. With a const value type,
/// the result is a read-only view.
template <class Value>
[[nodiscard]] auto wrap_vector(const context& ctx, cl_mem memory, std::size_t size) {
    using namespace detail;
    const buffer elements = wrapped<Value>(ctx, memory, size, "the vector");
    if constexpr (std::is_const_v<Value>)
        return access::wrap<vector_view<Value>>(strided::whole(elements));
    else
        return access::wrap<vector<Value>>(elements);
}

/// The same for a dense matrix without gaps. For a pitch, wrap a wider one and take a view.
template <class Value>
[[nodiscard]] auto wrap_dense(const context& ctx, cl_mem memory, std::size_t rows, std::size_t cols,
                              layout order = layout::row_major) {
    using namespace detail;
    using result = std::conditional_t<std::is_const_v<Value>, dense_view<Value>,
                                      dense_matrix<std::remove_const_t<Value>>>;
    return access::wrap<result>(dense_block::whole(
        wrapped<Value>(ctx, memory, saturating_product(rows, cols), "the matrix"), rows, cols,
        order));
}

struct csr_buffers {
    cl_mem row_offsets;
    cl_mem columns;
    cl_mem values;
};

/// Indices count from 0, and each row's columns increase, which the device checks. The values may
/// change later, but the indices may not. Waits.
template <numeric_value Value, index_value Index = std::int32_t>
[[nodiscard]] csr_matrix<Value, Index> wrap_csr(const context& ctx, std::size_t rows,
                                                std::size_t cols, std::size_t nnz,
                                                const csr_buffers& arrays) {
    using namespace detail;
    require_index_holds<Index>(rows, "rows");
    require_index_holds<Index>(cols, "columns");
    require_index_holds<Index>(nnz, "entries");
    const csr_arrays given{{rows, cols,
                            wrapped<const Index>(ctx, arrays.row_offsets, rows + 1, "row offsets"),
                            wrapped<const Index>(ctx, arrays.columns, nnz, "columns")},
                           wrapped<const Value>(ctx, arrays.values, nnz, "values")};
    if (nnz != 0 && (arrays.values == arrays.columns || arrays.values == arrays.row_offsets))
        fail<invalid_argument>({"the values need a buffer of their own"});
    validate_on_device(given.pattern);
    const auto storage = new_shared<csr_storage>(given);
    storage->changes_unseen = true;
    storage->is_read_only = nnz != 0 && is_read_only(arrays.values);
    return access::wrap<csr_matrix<Value, Index>>(storage);
}

/// Element i is at offset + i * stride, counted in elements.
struct vector_buffer {
    cl_mem memory;
    std::size_t offset;
    std::size_t stride;
};

/// Rows, or columns if it is column-major, start `pitch` elements apart.
struct dense_buffer {
    cl_mem memory;
    std::size_t offset;
    std::size_t pitch;
};

/// The handles are the object's for as long as it lives, and null where an array is empty.
template <detail::any_vector X>
[[nodiscard]] vector_buffer buffer_of(const X& x) {
    const detail::strided range = detail::range_of(x);
    return {range.storage.memory(), range.offset, range.stride};
}

template <detail::any_dense A>
[[nodiscard]] dense_buffer buffer_of(const A& a) {
    const detail::dense_block block = detail::block_of(a);
    return {block.storage.memory(), block.offset, block.pitch};
}

/// Only the values may be written, and only if the matrix is not const.
template <class Value, class Index>
[[nodiscard]] csr_buffers buffers_of(const csr_matrix<Value, Index>& a) {
    const detail::csr_storage& own = detail::storage_of(a);
    return {own.kept_pattern().row_offsets.memory(), own.kept_pattern().columns.memory(),
            own.values.memory()};
}
template <class Value, class Index>
[[nodiscard]] csr_buffers buffers_of(csr_matrix<Value, Index>& a) {
    detail::storage_of(a).changes_unseen = true;
    return buffers_of(std::as_const(a));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "wrapping.ipp"
#endif
