// A user's OpenCL buffers as our vectors and matrices, and ours as buffers. Nothing is copied.
#pragma once

#include "../dense/dense_matrix.hpp"
#include "../opencl/foreign_memory.hpp"
#include "sparse_wrapping.hpp"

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

/// Element i is at offset + i * stride, counted in elements.
struct vector_buffer {
    cl_mem memory;
    std::size_t offset;
    std::size_t stride;
};

/// Rows, or columns if it is column-major, start `pitch` elements apart, and the elements of one
/// lie `step` apart.
struct dense_buffer {
    cl_mem memory;
    std::size_t offset;
    std::size_t pitch;
    std::size_t step = 1;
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
    return {block.storage.memory(), block.offset, block.pitch, block.step};
}

} // namespace sparsecl
