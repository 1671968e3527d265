#pragma once
#include "blocks.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_block_product{
.needs = {amg_blocks},
.constants = "HEIGHT INNER WIDTH",
.text = R"CL(
#line 9 "kernels/amg/block_product.cl"
// C = A B for the blocks that C's pattern has. A's blocks are HEIGHT x INNER, and B's are
// INNER x WIDTH. A work-item sums one column of a block, so the order of the sum is fixed.
KERNEL void multiply_blocks(ulong n, global const index_t* restrict nodes, NAMED_CSR(a),
                            NAMED_CSR(b), CSR_RESULT(c)) {
    FOR_EACH (i, n) {
        const index_t block = i / WIDTH, node = nodes[block], wanted = c_columns[block];
        const uint column = i % WIDTH;
        const span_t left = SPAN(a, node);
        value_t sums[HEIGHT];
        UNROLLED for (uint r = 0; r < HEIGHT; ++r) sums[r] = ZERO;
        for (index_t from_a = left.first; from_a < left.first + left.count; ++from_a) {
            const span_t right = SPAN(b, a_columns[from_a]);
            const index_t end = right.first + right.count;
            const index_t from_b = first_not_below(b_columns, right.first, end, wanted);
            if (from_b == end || b_columns[from_b] != wanted) continue;
            for (uint k = 0; k < INNER; ++k) {
                const value_t factor = b_values[block_row(right, from_b, k, INNER, WIDTH) + column];
                UNROLLED for (uint r = 0; r < HEIGHT; ++r) sums[r] = multiply_add(
                    a_values[block_row(left, from_a, r, HEIGHT, INNER) + k], factor, sums[r]);
            }
        }
        const span_t own = SPAN(c, node);
        UNROLLED for (uint r = 0; r < HEIGHT; ++r)
            c_values[block_row(own, block, r, HEIGHT, WIDTH) + column] = sums[r];
    }
}
)CL"};
}
