// The product of a sparse matrix, through its row reader, and a block of vectors.
#pragma once

#include "../dense/dense_block.hpp"
#include "product.hpp"
#include "row_order.hpp"
#include "row_pieces.hpp"

#include <bit>

#include SPARSECL_KERNELS(formats/spmm.cl)

namespace sparsecl::detail {

/// Fills DENSE of kernels/formats/spmm.cl.
struct dense_operand {
    const dense_block& block;

    void pass_to(kernel_call& call) const {
        call.pass(block.storage);
        call.pass(block.offset);
        call.pass(block.steps());
    }
};

/// Whether the rows can be moved in aligned packs of `size` elements.
inline bool has_packs_of(std::size_t size, const dense_block& a) {
    return a.is_row_major() && a.step == 1 && a.offset % size == 0 && a.pitch % size == 0 &&
           a.cols % size == 0;
}

/// How the lanes that work on a row divide its entries and the columns among them.
struct spmm_shape {
    spmm_shape(const pattern_handle& a, const dense_block& b, const dense_block& c) {
        const device_tuning& tuning = tuning_of(a.owner());
        const std::size_t widest_pack = 16 / b.storage.type().bytes;
        if (has_packs_of(widest_pack, b)) pack_size = widest_pack;
        const std::size_t row_packs = std::bit_ceil(b.cols / pack_size);
        packs = !tuning.has_gpu_shapes() ? std::min<std::size_t>(row_packs, 8)
                : row_packs >= 8         ? 2
                                         : 1;
        across = std::min(row_packs / packs, tuning.lanes);
        // With few lanes to a row, a sub-group reads from more rows of A than the cache holds. But
        // a column-major C is best written many rows at a time.
        const std::size_t enough = std::min<std::size_t>(across < 4         ? 16
                                                         : c.is_row_major() ? 8
                                                                            : 4,
                                                         tuning.lanes);
        const std::size_t entries_a_part = across < 4 ? 6 : 8;
        while (split * across < enough && entries_a_part * split * a.rows < a.nnz()) split *= 2;
    }

    [[nodiscard]] std::size_t panel() const { return across * packs * pack_size; }

    std::size_t pack_size = 1;
    std::size_t packs = 1;
    std::size_t across = 1;
    std::size_t split = 1;
};

/// Whether multiply_columns() can take this step on interleaved blocks.
inline bool can_relax_columns(const row_reader& a, const dense_block& x, const dense_block& y,
                              const smoothing_step& step) {
    return x.offset % x.cols == 0 && y.offset % x.cols == 0 && step.b.offset % x.cols == 0 &&
           pieces_of(a.pattern).count() == 0;
}

/// B is row-major, with a pitch of 32 bits and no gaps within a row.
inline void multiply_columns(const scalar& alpha, const row_reader& a, const dense_block& b,
                             const scalar& beta, const dense_block& c,
                             const smoothing_step* relaxed = nullptr) {
    const context& ctx = a.owner();
    const device_tuning& tuning = tuning_of(ctx);
    const row_pieces& pieces = pieces_of(a.pattern);
    const spmm_shape shape(a.pattern, b, c);
    const std::size_t panel = shape.panel();
    // Only the rows of a row-major C can be written in any order at no cost.
    const buffer order = c.is_row_major() ? row_order::of(a).rows : buffer();

    program_key program = a.program(kernels::spmm);
    program.group_size = tuning.small_group();
    program.define("ACROSS", shape.across).define("SPLIT", shape.split);
    program.define("PACKS", shape.packs).define("PACK_SIZE", shape.pack_size);
    program.define("IS_FULL", b.cols % panel == 0 ? 1 : 0)
        .define("ONE_PANEL", b.cols <= panel ? 1 : 0);
    program.define("PACKED_C", has_packs_of(shape.pack_size, c) ? 1 : 0);
    program.define("IN_ORDER", order.size() != 0 ? 1 : 0)
        .define("RELAXES", relaxed != nullptr ? 1 : 0);

    const std::size_t batches =
        divide_up(pieces.count() + c.rows, program.group_size / shape.across / shape.split);
    const std::size_t repeats = tuning.has_gpu_shapes() ? 1 : divide_up(batches, tuning.max_groups);
    const std::size_t groups = divide_up(batches, repeats);
    const buffer piece_sums = buffer::scratch(ctx, a.values.type(), pieces.count() * b.cols);
    const auto launch_with = [&](const auto&... more) {
        launch(ctx, program, "spmm", groups * divide_up(b.cols, panel), size_pair{repeats, groups},
               a, pieces, order, b.cols, alpha, dense_operand{b}, beta, dense_operand{c},
               piece_sums, more...);
    };
    relaxed != nullptr ? launch_with(relaxed->b, relaxed->weights, relaxed->old) : launch_with();
    if (pieces.count() != 0)
        map(ctx, program, "join_products", piece_sums.size(), pieces, b.cols, alpha, beta,
            dense_operand{c}, piece_sums);
}

/// C = alpha A B + beta C, for an A with entries and a B apart from C.
///
/// Reading a column-major B in place is up to 1.5 times as fast on the H100 for very short, local
/// rows, and up to nine times as slow otherwise. So B is always reordered.
inline void spmm(const scalar& alpha, const row_reader& rows, const dense_block& b,
                 const scalar& beta, const dense_block& c) {
    // Some columns at a time, which bounds the scratch memory and the size of a launch.
    const std::size_t longer_side = std::max({b.rows, c.rows, rows.pattern.nnz()});
    const std::size_t at_once = round_up(divide_up(std::size_t{1} << 24U, longer_side), 64);
    for (std::size_t first = 0; first < b.cols; first += at_once) {
        const std::size_t cols = std::min(at_once, b.cols - first);
        dense_block part = b.part(0, first, b.rows, cols);
        if (!part.is_row_major() || part.pitch > UINT32_MAX || part.step != 1)
            part = packed_copy(part, layout::row_major);
        multiply_columns(alpha, rows, part, beta, c.part(0, first, c.rows, cols));
    }
}

} // namespace sparsecl::detail
