#pragma once
#include "../formats/spmv/product.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file border_dots{
.needs = {product},
.text = R"CL(
#line 8 "kernels/distributed/border_dots.cl"
// y += terms, and the border's share of the dots. The local block's product has left it out, and
// has filled so many partial sums of each channel.
KERNEL void add_to_border_with_dots(ulong n, global const index_t* rows,
                                    global const value_t* terms, ulong filled, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    if (get_local_id(0) == 0 && get_group_id(0) < filled)
        product.x_dot_y = dots[get_group_id(0)],
        product.y_dot_y = CHANNEL(dots, 1)[get_group_id(0)];
    FOR_EACH (k, n) {
        global value_t* const own = y_at(&product, rows[k]);
        add_to_dots(&product, rows[k], *own += terms[k]);
    }
    barrier(CLK_GLOBAL_MEM_FENCE); // another work-item overwrites what the first has read
    STORE_DOTS(sg, product);
}
)CL"};
}
