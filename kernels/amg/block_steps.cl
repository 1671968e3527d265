#pragma once
#include "blocks.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_block_steps{
.needs = {amg_blocks},
.text = R"CL(
#line 8 "kernels/amg/block_steps.cl"
// Steps on a matrix of dense blocks that do not depend on their size.

// `shape` has the height and the width of a block. `nodes` has the node of each block.
KERNEL void expand_blocks(ulong n, ulong2 shape, global const index_t* nodes, NAMED_CSR(a),
                          global index_t* offsets, global index_t* columns) {
    const uint height = shape.s0, width = shape.s1;
    FOR_EACH (row, a_size.s0 * height) {
        const span_t span = SPAN(a, row / height);
        offsets[row] = block_row(span, span.first, row % height, height, width);
    }
    if (get_global_id(0) == 0) offsets[a_size.s0 * height] = a_size.s1 * height * width;
    FOR_EACH (value, a_size.s1 * height * width) {
        const index_t node = nodes[(index_t)value / (height * width)];
        const place_t place = place_in(SPAN(a, node), value, height, width);
        columns[value] = a_columns[place.block] * width + place.c;
    }
}

// T = A^H. The shape and the nodes are T's, and `order` has the block of A that each of T's is.
KERNEL void transpose_blocks(ulong n, ulong2 shape, global const index_t* nodes,
                             global const index_t* order, NAMED_CSR(a), CSR_RESULT(t)) {
    const uint height = shape.s0, width = shape.s1;
    FOR_EACH (value, n) {
        const index_t node = nodes[(index_t)value / (height * width)];
        const place_t to = place_in(SPAN(t, node), value, height, width);
        const span_t from = SPAN(a, t_columns[to.block]);
        t_values[value] =
            conjugate(a_values[block_row(from, order[to.block], to.c, width, height) + to.r]);
    }
}

// The sum of the ties in each square block.
KERNEL void measure_block_ties(ulong n, uint side, global const index_t* nodes, NAMED_CSR(a),
                               global const real_t* roots, global float* ties) {
    FOR_EACH (block, n) {
        const index_t node = nodes[block], other = a_columns[block];
        real_t sum = 0;
        for (uint r = 0; r < side; ++r) {
            global const value_t* const row =
                a_values + block_row(SPAN(a, node), block, r, side, side);
            for (uint c = 0; c < side; ++c)
                sum += tie(row[c], roots[node * side + r], roots[other * side + c]);
        }
        ties[block] = sum;
    }
}
)CL"};
}
