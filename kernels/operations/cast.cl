#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cast{
.constants = "FROM_COMPLEX FROM_DOUBLE",
.text = R"CL(
#line 7 "kernels/operations/cast.cl"
// Converts elements to value_t, from the type that FROM_DOUBLE and FROM_COMPLEX name.

#if FROM_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double part_t;
#else
typedef float part_t;
#endif

KERNEL void cast(ulong n, global const part_t* from, ulong2 from_view, VECTOR(to)) {
    FOR_EACH (i, n) {
        const ulong place = from_view.s0 + i * from_view.s1;
#if FROM_COMPLEX
        AT(to, i) = (value_t)((real_t)from[2 * place], (real_t)from[2 * place + 1]);
#else
        AT(to, i) = from_real((real_t)from[place]);
#endif
    }
}
)CL"};
}
