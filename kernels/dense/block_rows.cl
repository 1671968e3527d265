#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file block_rows{
.constants = "WIDTH",
.text = R"CL(
#line 7 "kernels/dense/block_rows.cl"
// Operations on the rows of an interleaved block, a work-item per element.

KERNEL void scale_block_rows(ulong n, global const value_t* factors, CONST_VECTOR(x), VECTOR(y)) {
    FOR_EACH (i, n) AT(y, i) = multiply(factors[i / WIDTH], AT(x, i));
}

KERNEL void gather_block_rows(ulong n, global const index_t* places, CONST_VECTOR(x),
                              global value_t* y) {
    FOR_EACH (i, n) y[i] = AT(x, (ulong)places[i / WIDTH] * WIDTH + i % WIDTH);
}
)CL"};
}
