#pragma once
#include "product.cl"
#include "stream.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file ell_rows{
.needs = {product, stream},
.constants = "HEIGHT=0 SIDE STREAMED",
.text = R"CL(
#line 10 "kernels/formats/spmv/ell.cl"
// SpMV for formats that store the k-th entries of neighbouring rows side by side: a work-item per
// row, with STEPS entries under way at once. STREAMED entries leave the cache to x.

#define STEPS 3

// A row of `width` values, `pitch` apart, with a column for each cell of SIDE of them.
INLINE value_t sum_spaced(sub_group_t sg, const product_t* product, index_t cols,
                          global const index_t* columns, index_t column_pitch,
                          global const value_t* values, index_t pitch, index_t width) {
    value_t sum = ZERO;
    NOT_UNROLLED for (index_t first = 0; first < width; first += STEPS) {
        index_t column[STEPS];
        value_t value[STEPS], from_x[STEPS];
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            const index_t k = min(first + j, width - 1); // cheaper than a branch
            global const index_t* const cell = columns + (ulong)(k / SIDE) * column_pitch;
            column[j] = (STREAMED ? stream_index(cell) : *cell) * SIDE + k % SIDE;
            value[j] =
                STREAMED ? stream_value(values + (ulong)k * pitch) : values[(ulong)k * pitch];
        }
        // Padding, and what a cell has past the edge, lies beyond the last column.
        UNROLLED for (uint j = 0; j < STEPS; ++j) from_x[j] =
            x_at(product, min(column[j], cols - 1));
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            const bool counts = column[j] < cols && first + j < width;
            ADD_IF(counts, value[j], from_x[j], sum);
        }
        if (column[STEPS - 1] >= cols) break;
    }
    return sum;
}

// `shape` has the rows and the columns, and `layout` the width and the pitch of the cells.
KERNEL void ell_rows(uint repeats, ulong2 shape, ulong2 layout,
                     global const index_t* restrict columns, global const value_t* restrict values,
                     PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    FOR_EACH_BATCH (batch) {
        const index_t row = batch * GROUP_SIZE + get_local_id(0);
        if (row < (index_t)shape.s0)
            store_row(&product, row,
                      sum_spaced(sg, &product, shape.s1, columns + row / SIDE, layout.s1,
                                 values + row, layout.s1 * SIDE, layout.s0 * SIDE));
    }
    STORE_DOTS(sg, product);
}

#if HEIGHT != 0
// `starts` has the sum of the widths before each slice, and `rows`, if any, the row at each place.
KERNEL void sell_rows(uint repeats, ulong2 shape, global const index_t* restrict starts,
                      global const index_t* restrict rows, global const index_t* restrict columns,
                      global const value_t* restrict values, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    FOR_EACH_BATCH (batch) {
        const index_t place = batch * GROUP_SIZE + get_local_id(0);
        if (place >= (index_t)shape.s0) continue;
        const index_t start = starts[place / HEIGHT], width = starts[place / HEIGHT + 1] - start;
        const index_t row = rows ? rows[place] : place;
        const ulong slot = (ulong)start * HEIGHT + place % HEIGHT;
        store_row(&product, row,
                  sum_spaced(sg, &product, shape.s1, columns + slot, HEIGHT, values + slot, HEIGHT,
                             width));
    }
    STORE_DOTS(sg, product);
}
#endif
)CL"};
}
