#pragma once
#include "../formats/readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file push{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/graph/push.cl"
// The product of a listed x and the rows that it names: a work-item per entry of x, and then one
// per product.

KERNEL void count_products(ulong n, global const index_t* row_offsets,
                           global const index_t* x_indices, global const value_t* x,
                           global index_t* counts ARGUMENTS) {
    FOR_EACH (k, n) {
        const index_t row = x_indices[k];
        counts[k] = DIFFERS(x[k], X_FILL(arguments)) ? row_offsets[row + 1] - row_offsets[row] : 0;
    }
}

// `starts` is the scan of the counts. Without it, each entry of x has `width` places, and those
// that are spare get ZERO for some target.
KERNEL void list_products(ulong n, MATRIX, ulong x_count, global const index_t* x_indices,
                          global const value_t* x, global const index_t* starts, ulong width,
                          global index_t* targets, global value_t* terms ARGUMENTS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_MATRIX(a);
    FOR_EACH (place, n) {
        const index_t source =
            starts ? first_not_below(starts, 0, x_count, place + 1) - 1 : (uint)place / (uint)width;
        const row_t row = open_row(a, x_indices[source]);
        const index_t k = place - (starts ? starts[source] : source * width);
        targets[place] = k < row.length ? column_at(a, row, k) : place % a.cols;
        terms[place] =
            k < row.length ? multiply(STORED(values[slot_at(a, row, k)]), x[source]) : ZERO;
    }
}
)CL"};
}
