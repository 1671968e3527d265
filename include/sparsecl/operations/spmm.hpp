// The product of a sparse matrix, in any format, and a dense one.
#pragma once

#include "../formats/format.hpp"
#include "../optimize/row_order.hpp"
#include "row_pieces.hpp"

namespace sparsecl {
namespace detail {

/// Fills DENSE of kernels/operations/spmm.cl.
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
    return a.is_row_major() && a.offset % size == 0 && a.pitch % size == 0 && a.cols % size == 0;
}

/// How the lanes that work on a row divide its entries and the columns among them.
struct spmm_shape {
    spmm_shape(const csr_pattern& a, const dense_block& b, const dense_block& c) {
        const device_profile& profile = profile_of(a.owner());
        const std::size_t widest_pack = 16 / b.storage.type().bytes;
        if (has_packs_of(widest_pack, b)) pack_size = widest_pack;
        const std::size_t row_packs = std::bit_ceil(b.cols / pack_size);
        packs = !profile.has_gpu_shapes() ? std::min<std::size_t>(row_packs, 8)
                : row_packs >= 8          ? 2
                                          : 1;
        across = std::min(row_packs / packs, profile.lanes);
        // With few lanes to a row, a team reads from more rows of A than the cache holds. But a
        // column-major C is best written many rows at a time.
        const std::size_t enough = std::min<std::size_t>(across < 4         ? 16
                                                         : c.is_row_major() ? 8
                                                                            : 4,
                                                         profile.lanes);
        const std::size_t entries_a_part = across < 4 ? 6 : 8;
        while (split * across < enough && entries_a_part * split * a.rows < a.nnz()) split *= 2;
    }

    [[nodiscard]] std::size_t panel() const { return across * packs * pack_size; }

    std::size_t pack_size = 1;
    std::size_t packs = 1;
    std::size_t across = 1;
    std::size_t split = 1;
};

/// B is row-major, with a pitch of 32 bits.
inline void multiply_columns(const scalar& alpha, const row_reader& a, const dense_block& b,
                             const scalar& beta, const dense_block& c) {
    const context& ctx = a.owner();
    const device_profile& profile = profile_of(ctx);
    const row_pieces& pieces = pieces_of(a.pattern);
    const spmm_shape shape(a.pattern, b, c);
    const std::size_t panel = shape.panel();
    // Only the rows of a row-major C can be written in any order at no cost.
    const buffer order = c.is_row_major() ? row_order::of(a.pattern).rows : buffer();

    recipe program = a.program(kernels::pieces).add(kernels::spmm);
    program.group_size = profile.small_group();
    program.define("ACROSS", shape.across).define("SPLIT", shape.split);
    program.define("PACKS", shape.packs).define("PACK_SIZE", shape.pack_size);
    program.define("IS_FULL", b.cols % panel == 0 ? 1 : 0)
        .define("ONE_PANEL", b.cols <= panel ? 1 : 0);
    program.define("PACKED_C", has_packs_of(shape.pack_size, c) ? 1 : 0);
    program.define("IN_ORDER", order.size() != 0 ? 1 : 0);

    const std::size_t batches =
        divide_up(pieces.count() + c.rows, program.group_size / shape.across / shape.split);
    const std::size_t repeats =
        profile.has_gpu_shapes() ? 1 : divide_up(batches, profile.max_groups);
    const std::size_t groups = divide_up(batches, repeats);
    const buffer piece_sums = buffer::scratch(ctx, a.values.type(), pieces.count() * b.cols);
    launch(ctx, program, "spmm", groups * divide_up(b.cols, panel), size_pair{repeats, groups}, a,
           pieces, order, b.cols, alpha, dense_operand{b}, beta, dense_operand{c}, piece_sums);
    if (pieces.count() != 0)
        map(ctx, program, "join_products", piece_sums.size(), pieces, b.cols, alpha, beta,
            dense_operand{c}, piece_sums);
}

inline void spmm(const scalar& alpha, const sparse_storage& a, const dense_block& input,
                 const scalar& beta, const dense_block& c) {
    require_same_context(a.pattern.owner(), input.storage.owner());
    require_same_context(a.pattern.owner(), c.storage.owner());
    require_product_shape(a.pattern.rows, a.pattern.cols, input, c);
    if (alpha.is_zero() || a.pattern.nnz() == 0 || c.elements() == 0) return scale_block(beta, c);
    const dense_block b = apart_from(input, c.extent());
    if (b.cols == 1) return a.multiply({alpha, b.column(0), beta, c.column(0)});

    // Some columns at a time, which bounds the scratch memory and the size of a launch.
    const row_reader rows = a.reader();
    const std::size_t longer_side = std::max({b.rows, c.rows, a.pattern.nnz()});
    const std::size_t at_once = round_up(divide_up(std::size_t{1} << 24U, longer_side), 64);
    for (std::size_t first = 0; first < b.cols; first += at_once) {
        const std::size_t cols = std::min(at_once, b.cols - first);
        dense_block part = b.part(0, first, b.rows, cols);
        if (!b.is_row_major()) part = row_major_copy(part);
        if (part.pitch > UINT32_MAX) part = packed_copy(part);
        multiply_columns(alpha, rows, part, beta, c.part(0, first, c.rows, cols));
    }
}

} // namespace detail

/// C = alpha A B + beta C, enqueued, for B and C in either order. With beta = 0 the old C is not
/// read, and with alpha = 0 neither A nor B is. The first call for a pattern and an order of C
/// waits.
template <detail::sparse_format A>
void multiply(detail::value_of<A> alpha, const A& a, const dense_view<const detail::value_of<A>>& b,
              detail::value_of<A> beta, const dense_view<detail::value_of<A>>& c) {
    detail::spmm(detail::scalar(alpha), detail::storage_of(a), detail::block_of(b),
                 detail::scalar(beta), detail::block_of(c));
}

/// C = A B
template <detail::sparse_format A>
void multiply(const A& a, const dense_view<const detail::value_of<A>>& b,
              const dense_view<detail::value_of<A>>& c) {
    multiply(1, a, b, 0, c);
}

} // namespace sparsecl
