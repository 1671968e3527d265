#pragma once
#include "slice_sum.cl"
#include "structure.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file stencil_spmv{
.needs = {slice_sum, structure},
.constants = "AT_ONCE POINTS",
.text = R"CL(
#line 10 "kernels/optimize/stencil_spmv.cl"
// SpMV on slices that mostly have one stencil: a lane per row of AT_ONCE slices. Where x is read
// then depends on nothing that must be loaded first, so a row waits for memory only once. The other
// slices follow, one at a time.
//
// Asking for lines ahead slows it on the H100.

KERNEL void multiply_stencil(uint repeats, SLICED_MATRIX, ulong model,
                             global const points_t* restrict row_points, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    DECLARE_SLICED(a);
    FOR_EACH_BATCH (batch) {
        const index_t first = batch * AT_ONCE * SUB_GROUPS + sg.id;
        const index_t row = first * LANES + sg.lane;
        uint points[AT_ONCE];
        value_t sum[AT_ONCE];
        UNROLLED for (uint r = 0; r < AT_ONCE; ++r) {
            points[r] = row_points[row + r * GROUP_SIZE], sum[r] = ZERO;
        }
        UNROLLED for (uint j = 0; j < POINTS; ++j) {
            const index_t column = row + steps[model + j].base;
            const value_t value = a.table[model + j];
            UNROLLED for (uint r = 0; r < AT_ONCE; ++r) {
                const value_t from_x = x_at(&product, min(column + r * GROUP_SIZE, a.cols - 1));
                ADD_IF(points[r] >> j & 1, value, from_x, sum[r]);
            }
        }
        uint others = 0;
        UNROLLED for (uint r = 0; r < AT_ONCE; ++r) {
            others |= (points[r] == OTHER_STENCIL) << r;
            if (points[r] != OTHER_STENCIL && row + r * GROUP_SIZE < a.rows)
                store_row(&product, row + r * GROUP_SIZE, sum[r]);
        }
        NOT_UNROLLED for (index_t number = first; others != 0; others /= 2, number += SUB_GROUPS) {
            if (others % 2 != 0)
                store_slice(sg, a, &product, number, SUM_SLICE(sg, a, &product, number));
        }
    }
    STORE_DOTS(sg, product);
}
)CL"};
}
