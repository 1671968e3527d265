#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file probe{
.text = R"CL(
#line 6 "kernels/opencl/probe.cl"
// One work-item counts to n, in a loop that no compiler can shorten. `odd` stays odd.
KERNEL void count_rounds(uint n, global uint* out) {
    uint rounds = 0, odd = 1;
    for (; rounds < n && odd != n; ++rounds) odd = 3 * odd + 2;
    out[0] = rounds, out[1] = odd;
}
)CL"};
}
