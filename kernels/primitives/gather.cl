#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file gather{
.text = R"CL(
#line 6 "kernels/primitives/gather.cl"
// to[i] = from[places[i]]

KERNEL void gather(ulong n, global const index_t* places, CONST_VECTOR(from), uint conjugated,
                   global value_t* to) {
    FOR_EACH (i, n) {
        const value_t value = AT(from, places[i]);
        to[i] = conjugated ? conjugate(value) : value;
    }
}
)CL"};
}
