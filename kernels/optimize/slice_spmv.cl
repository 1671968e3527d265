#pragma once
#include "slice_sum.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file slice_spmv{
.needs = {slice_sum},
.text = R"CL(
#line 8 "kernels/optimize/slice_spmv.cl"
// SpMV on the sliced layout: a sub-group per slice.

KERNEL void multiply_slices(uint repeats, SLICED_MATRIX, uint is_backward, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    DECLARE_SLICED(a);
    FOR_EACH_BATCH (batch) {
        const index_t number = slice_in(sg, batch, is_backward);
        if (number * LANES >= a.rows) break;
        store_slice(sg, a, &product, number, SUM_SLICE(sg, a, &product, number));
    }
    STORE_DOTS(sg, product);
}
)CL"};
}
