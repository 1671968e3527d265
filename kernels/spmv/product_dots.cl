R"CL(
#line 3 "kernels/spmv/product_dots.cl"
// The dots of y = A x in a pass of their own, after a kernel that cannot form them in a fixed
// order.
KERNEL void product_dots(ulong n, PRODUCT_PARAMETERS) {
    DECLARE_TEAM(team);
    DECLARE_PRODUCT(product);
    FOR_EACH (row, n) add_to_dots(&product, row, *y_at(&product, row));
    STORE_DOTS(team, product);
}
)CL"
