// A rectangle of a dense matrix, untyped, and the element-wise work on it.
#pragma once

#include "strided_operations.hpp"

namespace sparsecl::detail {

/// Lines (rows or columns, by `order`) that start `pitch` elements apart.
struct dense_block {
    buffer storage;
    std::size_t offset = 0;
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::size_t pitch = 1;
    layout order = layout::row_major;

    static dense_block whole(const buffer& storage, std::size_t rows, std::size_t cols,
                             layout order) {
        const std::size_t width = order == layout::row_major ? cols : rows;
        return {storage, 0, rows, cols, std::max<std::size_t>(width, 1), order};
    }

    [[nodiscard]] bool is_row_major() const { return order == layout::row_major; }
    [[nodiscard]] std::size_t width() const { return is_row_major() ? cols : rows; }
    [[nodiscard]] std::size_t elements() const { return rows * cols; }

    /// The distances between rows and between columns.
    [[nodiscard]] size_pair steps() const {
        return is_row_major() ? size_pair{pitch, 1} : size_pair{1, pitch};
    }

    [[nodiscard]] dense_block transposed() const {
        return {storage, offset, cols,
                rows,    pitch,  is_row_major() ? layout::column_major : layout::row_major};
    }
    [[nodiscard]] dense_block part(std::size_t row, std::size_t col, std::size_t part_rows,
                                   std::size_t part_cols) const {
        if (row > rows || part_rows > rows - row || col > cols || part_cols > cols - col)
            fail<dimension_error>({"a ", part_rows, " x ", part_cols, " view from (", row, ", ",
                                   col, ") does not fit in a ", rows, " x ", cols, " matrix"});
        const std::size_t skipped = is_row_major() ? row * pitch + col : col * pitch + row;
        return {storage, offset + skipped, part_rows, part_cols, pitch, order};
    }
    [[nodiscard]] strided row(std::size_t i) const {
        return {storage, part(i, 0, 1, cols).offset, cols, is_row_major() ? 1 : pitch};
    }
    [[nodiscard]] strided column(std::size_t j) const {
        return {storage, part(0, j, rows, 1).offset, rows, is_row_major() ? pitch : 1};
    }

    /// From the first element to the last, gaps included.
    [[nodiscard]] strided extent() const {
        const std::size_t lines = is_row_major() ? rows : cols;
        return {storage, offset, elements() == 0 ? 0 : (lines - 1) * pitch + width(), 1};
    }

    void pass_to(kernel_call& call) const { call.pass(strided{storage, offset, 0, pitch}); }
};

/// A copy without gaps, in scratch memory.
inline dense_block packed_copy(const dense_block& a) {
    const context& ctx = a.storage.owner();
    dense_block copied = dense_block::whole(buffer::scratch(ctx, a.storage.type(), a.elements()),
                                            a.rows, a.cols, a.order);
    map(ctx, {{kernels::dense_matrix}, a.storage.type()}, "copy_lines", a.elements(), a.width(), a,
        copied);
    return copied;
}

/// A row-major copy of a column-major block, in scratch memory.
inline dense_block row_major_copy(const dense_block& a) {
    const context& ctx = a.storage.owner();
    dense_block copied = dense_block::whole(buffer::scratch(ctx, a.storage.type(), a.elements()),
                                            a.rows, a.cols, layout::row_major);
    const std::size_t tile_columns = a.cols > 4 ? 16 : 4;
    const std::size_t tile_rows =
        std::max<std::size_t>(4 * profile_of(ctx).group_size, 256) / tile_columns;
    recipe program{{kernels::reorder}, a.storage.type()};
    program.define("TILE_ROWS", tile_rows).define("TILE_COLUMNS", tile_columns);
    launch(ctx, program, "to_row_major",
           divide_up(a.rows, tile_rows) * divide_up(a.cols, tile_columns),
           size_pair{a.rows, a.cols}, a, copied.storage);
    return copied;
}

/// Throws unless C = A B fits an A of this shape.
inline void require_product_shape(std::size_t rows, std::size_t cols, const dense_block& b,
                                  const dense_block& c) {
    if (cols != b.rows || c.rows != rows || c.cols != b.cols)
        fail<dimension_error>({"a ", rows, " x ", cols, " matrix times a ", b.rows, " x ", b.cols,
                               " one does not give ", c.rows, " x ", c.cols});
}

/// a, or a copy of it if writing `output` could change it.
inline dense_block apart_from(const dense_block& a, const strided& output) {
    return a.extent().may_overlap(output) ? packed_copy(a) : a;
}

inline void scale_block(const scalar& beta, const dense_block& a) {
    map(a.storage.owner(), {{kernels::dense_matrix}, a.storage.type()}, "scale_lines", a.elements(),
        a.width(), beta, a);
}

inline void download(const dense_block& a, void* to) {
    download(a.extent().size == a.elements() ? a.extent() : packed_copy(a).extent(), to);
}

} // namespace sparsecl::detail
