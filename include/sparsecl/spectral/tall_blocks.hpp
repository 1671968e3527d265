// The dense work of the eigensolvers, on row-major blocks with a row for each unknown. Their
// columns come in fours. Each call waits.
#pragma once

#include "../formats/wide_copy.hpp"
#include "../host/small_matrix.hpp"
#include "../operations/collective.hpp"

#include SPARSECL_KERNELS(spectral/tall_blocks.cl)

namespace sparsecl::detail::spectral {

inline constexpr std::size_t quad = 4;

inline dense_block columns_of(const dense_block& a, std::size_t first, std::size_t count) {
    return a.part(0, first, a.rows, count);
}

/// With room for at least so many columns.
inline dense_block block_beside(const dense_block& a, std::size_t cols) {
    return dense_block::scratch(a.owner(), a.type(), a.rows, round_up(cols, quad));
}

/// A X in a new block, or X itself without an A.
inline dense_block image_of(const operator_ptr& a, const dense_block& x) {
    if (!a) return x;
    dense_block image = block_beside(x, x.cols);
    a->apply(x, image);
    return image;
}

/// Zeros fill it up to so many rows, and to a whole number of fours.
inline dense_block uploaded(const small_matrix& c, std::size_t rows, const context& ctx,
                            type_tag type) {
    const std::size_t cols = round_up(c.cols(), quad);
    std::vector<complex_number> by_row(rows * cols);
    for (std::size_t i = 0; i < c.rows(); ++i)
        for (std::size_t j = 0; j < c.cols(); ++j) by_row[i * cols + j] = c(i, j);
    return dense_block::whole(from_complex(ctx, type, by_row), rows, cols, layout::row_major);
}

/// A^H B, over the rows of all `ranks`.
inline small_matrix inner_products(const collective* ranks, const dense_block& a,
                                   const dense_block& b) {
    constexpr std::size_t shortest_slice = 16;
    constexpr std::size_t folded_at_once = 48;
    const context& ctx = a.owner();
    const device_tuning& tuning = tuning_of(ctx);
    const program_key program{{kernels::tall_blocks}, a.type()};
    const std::size_t size = a.cols * b.cols;
    const std::size_t tiles = size / (quad * quad);
    // On a GPU, as many work-items as its registers hold at once.
    const std::size_t wanted =
        tuning.has_gpu_shapes() ? tuning.resident_items() / 4 / tiles : tuning.max_groups;
    std::size_t slices = std::max<std::size_t>(std::min(wanted, a.rows / shortest_slice), 1);
    buffer sums = buffer::scratch(ctx, a.type(), slices * size);
    launch(ctx, program, "multiply_slices_of_rows",
           tuning.has_gpu_shapes() ? groups_for(ctx, slices * tiles) : slices, slices * tiles,
           std::array<cl_ulong, 4>{a.rows, a.cols / quad, b.cols / quad, slices}, a, b, sums);
    while (slices > 1) {
        slices = divide_up(slices, folded_at_once);
        const buffer folded = buffer::scratch(ctx, a.type(), slices * size);
        map(ctx, program, "fold_slices", folded.size(), sums.size(), sums, folded);
        sums = folded;
    }
    std::vector<complex_number> all = as_complex(sums);
    if (ranks != nullptr) ranks->add_up(tag_of<complex_number>, all.data(), all.size());
    return small_matrix::made_by(a.cols, b.cols,
                                 [&](auto i, auto j) { return all[j * a.cols + i]; });
}

inline std::vector<double> column_norms(const collective* ranks, const dense_block& a) {
    const small_matrix gram = inner_products(ranks, a, a);
    std::vector<double> norms;
    for (std::size_t j = 0; j < a.cols; ++j) norms.push_back(std::sqrt(gram(j, j).real()));
    return norms;
}

enum class result_is : std::uint8_t { stored, added };

/// Y = A C or Y += A C, for a Y that is apart from A.
inline void combine(const dense_block& a, const small_matrix& c, const dense_block& y,
                    result_is how = result_is::stored) {
    const std::size_t items = divide_up(y.rows, quad) * (y.cols / quad);
    launch(
        y.owner(), {{kernels::tall_blocks}, y.type()}, "combine_block",
        groups_for_each(y.owner(), items), items,
        std::array<cl_ulong, 4>{y.rows, a.cols / quad, y.cols / quad, static_cast<cl_ulong>(how)},
        a, uploaded(c, a.cols, y.owner(), y.type()).storage, y);
}

/// A C in a new block.
inline dense_block combined(const dense_block& a, const small_matrix& c) {
    dense_block y = block_beside(a, c.cols());
    combine(a, c, y);
    return y;
}

} // namespace sparsecl::detail::spectral
