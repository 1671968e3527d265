#pragma once
#include "../dense/matrix.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file tall_blocks{
.needs = {dense_matrix},
.text = R"CL(
#line 8 "kernels/spectral/tall_blocks.cl"
// Products of tall, row-major blocks, whose columns come in aligned fours. A work-item keeps a tile
// of 4 x 4 results in registers, and its neighbours share its rows, so each block is read once.

typedef struct __attribute__((aligned(16))) {
    value_t at[4];
} quad_t;

#define FOR_FOUR(i) UNROLLED for (uint i = 0; i < 4; ++i)
#define QUAD(a, row, k) ((global const quad_t*)(a + a##_view.s0 + (row)*a##_view.s1))[k]

// A^H B over each of some slices of the rows. `shape` has the rows, the fours of A and of B, and
// the slices. A slice's result is column-major.
KERNEL void multiply_slices_of_rows(ulong n, ulong4 shape, CONST_LINES(a), CONST_LINES(b),
                                    global quad_t* restrict results) {
    const uint a_quads = shape.s1, tiles = a_quads * shape.s2;
    const ulong rows = shape.s0, slices = shape.s3, run = (rows + slices - 1) / slices;
    FOR_EACH (item, n) {
        const uint slice = (uint)item / tiles, tile = (uint)item % tiles;
        const uint of_a = tile % a_quads, of_b = tile / a_quads;
        quad_t sums[4];
        FOR_FOUR(j) FOR_FOUR(i) sums[j].at[i] = ZERO;
        // A CPU core takes consecutive rows, and on a GPU neighbours do.
        const ulong first = GROUP_SIZE == 1 ? slice * run : slice;
        const ulong end = GROUP_SIZE == 1 ? min(rows, first + run) : rows;
        _Pragma("unroll 2") for (ulong row = first; row < end;
                                 row += GROUP_SIZE == 1 ? 1 : slices) {
            const quad_t left = QUAD(a, row, of_a), right = QUAD(b, row, of_b);
            FOR_FOUR(j) FOR_FOUR(i) {
                sums[j].at[i] = multiply_add(conjugate(left.at[i]), right.at[j], sums[j].at[i]);
            }
        }
        FOR_FOUR(j) results[(ulong)slice * tiles * 4 + (of_b * 4 + j) * a_quads + of_a] = sums[j];
    }
}

// to[i] = from[i] + from[i + n] + ..., over the `size` elements of `from`.
KERNEL void fold_slices(ulong n, ulong size, global const value_t* restrict from,
                        global value_t* restrict to) {
    FOR_EACH (i, n) {
        value_t sum = ZERO;
        _Pragma("unroll 8") for (ulong k = i; k < size; k += n) sum += from[k];
        to[i] = sum;
    }
}

// Y = A C, or Y += A C, for a small row-major C. `shape` has the rows, the fours of A and of Y, and
// whether to add.
KERNEL void combine_block(ulong n, ulong4 shape, CONST_LINES(a), global const quad_t* restrict c,
                          LINES(y)) {
    const ulong rows = shape.s0;
    const uint a_quads = shape.s1, y_quads = shape.s2;
    FOR_EACH (item, n) {
        const ulong first = item / y_quads * 4;
        const uint of_y = item - first / 4 * y_quads;
        quad_t sums[4];
        FOR_FOUR(i) FOR_FOUR(j) sums[i].at[j] = ZERO;
        NOT_UNROLLED for (uint k = 0; k < a_quads; ++k) {
            quad_t left[4];
            FOR_FOUR(i) left[i] = QUAD(a, min(first + i, rows - 1), k);
            FOR_FOUR(l) {
                const quad_t right = c[(4 * k + l) * y_quads + of_y];
                FOR_FOUR(i) FOR_FOUR(j) {
                    sums[i].at[j] = multiply_add(left[i].at[l], right.at[j], sums[i].at[j]);
                }
            }
        }
        FOR_FOUR(i) {
            if (first + i >= rows) continue;
            global quad_t* const to =
                (global quad_t*)(y + y_view.s0 + (first + i) * y_view.s1) + of_y;
            if (shape.s3) FOR_FOUR(j) sums[i].at[j] += to->at[j];
            *to = sums[i];
        }
    }
}
)CL"};
}
