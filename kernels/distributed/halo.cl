#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file halo{
.text = R"CL(
#line 6 "kernels/distributed/halo.cl"
// Adds the halo block's product to the rows that it has: a work-item each.
KERNEL void add_to_rows(ulong n, global const index_t* rows, global const value_t* terms,
                        VECTOR(y)) {
    FOR_EACH (k, n) AT(y, rows[k]) = add(AT(y, rows[k]), terms[k]);
}
)CL"};
}
