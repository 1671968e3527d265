#pragma once
#include "../formats/spmv/product.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file unsort_sums{
.needs = {product},
.text = R"CL(
#line 8 "kernels/optimize/unsort.cl"
// Finishes a product that has left the sum of row i at `places[i]`: a work-item per row.
KERNEL void unsort_sums(ulong n, global const index_t* restrict places,
                        global const value_t* restrict sums, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    FOR_EACH (row, n) store_row(&product, row, sums[places[row]]);
    STORE_DOTS(sg, product);
}
)CL"};
}
