#pragma once
#include "product.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file product_dots{
.needs = {product},
.text = R"CL(
#line 8 "kernels/formats/spmv/product_dots.cl"
// The dots of y = A x in a pass of their own, after a kernel that cannot form them in a fixed
// order.
KERNEL void product_dots(ulong n, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    FOR_EACH (row, n) add_to_dots(&product, row, *y_at(&product, row));
    STORE_DOTS(sg, product);
}
)CL"};
}
