#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file block_size{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/orderings/block_size.cl"
// Whether the `side` rows of a node have entries in the same blocks of columns, and fill most of
// those. Assembly often drops the zeros of a block.
INLINE bool is_node(csr_t a, index_t first_row, uint side) {
    enum { LONGEST = 2048 };
    const index_t begin = a.row_offsets[first_row], end = a.row_offsets[first_row + 1];
    const index_t all_end = a.row_offsets[first_row + side];
    if (all_end - begin > LONGEST * side) return false;
    index_t blocks = 0, strays = 0;
    for (index_t entry = begin; entry < end; ++entry)
        blocks += entry == begin || a.columns[entry] / side != a.columns[entry - 1] / side;
    for (index_t entry = end; entry < all_end; ++entry) {
        const index_t left = a.columns[entry] / side * side;
        const index_t at = first_not_below(a.columns, begin, end, left);
        strays += at == end || a.columns[at] - left >= side;
    }
    const index_t inside = all_end - begin - strays;
    return 10 * strays <= inside && 5 * inside >= 3 * blocks * side * side;
}

// A work-item per sample sets a bit for each side up to `most` that its node fits, or sets none if
// its row is a fixed unknown's.
KERNEL void sample_nodes(ulong n, CSR_MATRIX, uint most, global uint* fitting) {
    DECLARE_CSR(a);
    FOR_EACH (i, n) {
        const index_t row = sampled(i, a.rows);
        uint sides = 0;
        for (uint side = 1; side <= most && row_offsets[row + 1] - row_offsets[row] > 1; ++side)
            if (a.rows % side == 0 && (side == 1 || is_node(a, row / side * side, side)))
                sides |= 1U << side;
        fitting[i] = sides;
    }
}
)CL"};
}
