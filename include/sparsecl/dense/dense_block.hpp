// A rectangle of a dense matrix, untyped, and the element-wise work on it.
#pragma once

#include "../host/host_matrix.hpp"
#include "../opencl/buffer.hpp"

namespace sparsecl::detail {

/// Lines (rows or columns, by `order`) that start `pitch` elements apart, and whose elements lie
/// `step` apart.
struct dense_block {
    buffer storage;
    std::size_t offset = 0;
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::size_t pitch = 1;
    layout order = layout::row_major;
    std::size_t step = 1;

    static dense_block whole(const buffer& storage, std::size_t rows, std::size_t cols,
                             layout order);
    static dense_block scratch(const context& ctx, type_tag type, std::size_t rows,
                               std::size_t cols, layout order = layout::row_major);
    /// A block of one column.
    static dense_block of(const strided& x);

    [[nodiscard]] const context& owner() const { return storage.owner(); }
    [[nodiscard]] type_tag type() const { return storage.type(); }
    [[nodiscard]] bool is_row_major() const { return order == layout::row_major; }
    [[nodiscard]] std::size_t width() const { return is_row_major() ? cols : rows; }
    [[nodiscard]] std::size_t elements() const { return rows * cols; }

    /// The distances between rows and between columns.
    [[nodiscard]] size_pair steps() const;

    [[nodiscard]] dense_block transposed() const;
    [[nodiscard]] dense_block part(std::size_t row, std::size_t col, std::size_t part_rows,
                                   std::size_t part_cols, std::size_t row_step = 1,
                                   std::size_t col_step = 1) const;
    [[nodiscard]] strided row(std::size_t i) const;
    [[nodiscard]] strided column(std::size_t j) const;

    /// From the first element to the last, gaps included.
    [[nodiscard]] strided extent() const;

    /// Fills LINES of kernels/dense/matrix.cl.
    void pass_to(kernel_call& call) const;
};

/// For blocks of one shape that are apart.
void copy_block(const dense_block& from, const dense_block& to);

/// A copy without gaps, in scratch memory. By default it keeps the order.
dense_block packed_copy(const dense_block& a, std::optional<layout> order = {});

/// a, or a copy of it if its lines have gaps.
dense_block with_whole_lines(const dense_block& a);

/// Throws unless C = A B fits an A of this shape.
void require_product_shape(std::size_t rows, std::size_t cols, const dense_block& b,
                           const dense_block& c);

/// a, or a copy of it if writing `output` could change it.
dense_block apart_from(const dense_block& a, const strided& output);

void scale_block(const scalar& beta, const dense_block& a);

void download(const dense_block& a, void* to);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "dense_block.ipp"
#endif
