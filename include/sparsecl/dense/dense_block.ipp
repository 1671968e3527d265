// The bodies of dense_block.hpp.
#pragma once

#include "dense_block.hpp"

#include "../host/validation.hpp"
#include "strided_operations.hpp"

#include SPARSECL_KERNELS(dense/matrix.cl)
#include SPARSECL_KERNELS(dense/reorder.cl)

namespace sparsecl::detail {

SPARSECL_BODY dense_block dense_block::whole(const buffer& storage, std::size_t rows,
                                             std::size_t cols, layout order) {
    const std::size_t width = order == layout::row_major ? cols : rows;
    return {storage, 0, rows, cols, std::max<std::size_t>(width, 1), order};
}

SPARSECL_BODY dense_block dense_block::scratch(const context& ctx, type_tag type, std::size_t rows,
                                               std::size_t cols, layout order) {
    return whole(buffer::scratch(ctx, type, saturating_product(rows, cols)), rows, cols, order);
}

SPARSECL_BODY dense_block dense_block::of(const strided& x) {
    return {x.storage, x.offset, x.size, 1, x.stride};
}

SPARSECL_BODY size_pair dense_block::steps() const {
    return is_row_major() ? size_pair{pitch, step} : size_pair{step, pitch};
}

SPARSECL_BODY dense_block dense_block::transposed() const {
    return {storage, offset, cols,
            rows,    pitch,  is_row_major() ? layout::column_major : layout::row_major,
            step};
}

SPARSECL_BODY dense_block dense_block::part(std::size_t row, std::size_t col, std::size_t part_rows,
                                            std::size_t part_cols, std::size_t row_step,
                                            std::size_t col_step) const {
    if (row_step == 0 || col_step == 0)
        fail<invalid_argument>({"a view's steps must be at least 1"});
    const auto fits = [](std::size_t first, std::size_t count, std::size_t apart, std::size_t all) {
        return first <= all && (count == 0 || saturating_product(count - 1, apart) < all - first);
    };
    if (!fits(row, part_rows, row_step, rows) || !fits(col, part_cols, col_step, cols))
        fail<dimension_error>(
            {"a ", part_rows, " x ", part_cols, " view from (", row, ", ", col, ")",
             row_step == 1 && col_step == 1 ? ""
                                            : join({" in steps of ", row_step, " and ", col_step}),
             " does not fit in a ", rows, " x ", cols, " matrix"});
    // A step that is never taken may be of any size.
    const auto [down, across] = steps();
    const std::size_t part_down = part_rows > 1 ? down * row_step : down;
    const std::size_t part_across = part_cols > 1 ? across * col_step : across;
    return {storage,
            offset + row * down + col * across,
            part_rows,
            part_cols,
            is_row_major() ? part_down : part_across,
            order,
            is_row_major() ? part_across : part_down};
}

SPARSECL_BODY strided dense_block::row(std::size_t i) const {
    return {storage, part(i, 0, 1, cols).offset, cols, steps()[1]};
}

SPARSECL_BODY strided dense_block::column(std::size_t j) const {
    return {storage, part(0, j, rows, 1).offset, rows, steps()[0]};
}

SPARSECL_BODY strided dense_block::extent() const {
    const std::size_t lines = is_row_major() ? rows : cols;
    return {storage, offset, elements() == 0 ? 0 : (lines - 1) * pitch + (width() - 1) * step + 1,
            1};
}

SPARSECL_BODY void dense_block::pass_to(kernel_call& call) const {
    call.pass(strided{storage, offset, 0, pitch});
    call.pass(step);
}

inline void copy_to_row_major(const dense_block& from, const dense_block& to) {
    const std::size_t tile = std::max<std::size_t>(4 * tuning_of(to.owner()).group_size, 256);
    const std::size_t short_side = std::min(to.rows, to.cols) > 4 ? 16 : 4;
    const std::size_t tile_columns = to.cols <= to.rows ? short_side : tile / short_side;
    const std::size_t tile_rows = tile / tile_columns;
    program_key program{{kernels::reorder}, to.type()};
    program.define("TILE_ROWS", tile_rows).define("TILE_COLUMNS", tile_columns);
    launch(to.owner(), program, "to_row_major",
           divide_up(to.rows, tile_rows) * divide_up(to.cols, tile_columns),
           size_pair{to.rows, to.cols}, from, to);
}

SPARSECL_BODY void copy_block(const dense_block& from, const dense_block& to) {
    if (to.cols == 1) return copy_disjoint(from.column(0), to.column(0));
    if (from.order == to.order)
        map(to.owner(), {{kernels::dense_matrix}, to.type()}, "copy_lines", to.elements(),
            to.width(), from, to);
    else if (to.is_row_major())
        copy_to_row_major(from, to);
    else
        copy_to_row_major(from.transposed(), to.transposed());
}

SPARSECL_BODY dense_block packed_copy(const dense_block& a, std::optional<layout> order) {
    dense_block copied =
        dense_block::scratch(a.owner(), a.type(), a.rows, a.cols, order.value_or(a.order));
    copy_block(a, copied);
    return copied;
}

SPARSECL_BODY dense_block with_whole_lines(const dense_block& a) {
    return a.step == 1 ? a : packed_copy(a);
}

SPARSECL_BODY void require_product_shape(std::size_t rows, std::size_t cols, const dense_block& b,
                                         const dense_block& c) {
    if (cols != b.rows || c.rows != rows || c.cols != b.cols)
        fail<dimension_error>({"a ", rows, " x ", cols, " matrix times a ", b.rows, " x ", b.cols,
                               " one does not give ", c.rows, " x ", c.cols});
}

SPARSECL_BODY dense_block apart_from(const dense_block& a, const strided& output) {
    return a.extent().may_overlap(output) ? packed_copy(a) : a;
}

SPARSECL_BODY void scale_block(const scalar& beta, const dense_block& a) {
    map(a.storage.owner(), {{kernels::dense_matrix}, a.storage.type()}, "scale_lines", a.elements(),
        a.width(), beta, a);
}

SPARSECL_BODY void download(const dense_block& a, void* to) {
    download(a.extent().size == a.elements() ? a.extent() : packed_copy(a).extent(), to);
}

} // namespace sparsecl::detail
