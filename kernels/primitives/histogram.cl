#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file histogram{
.constants = "BINS",
.text = R"CL(
#line 7 "kernels/primitives/histogram.cl"
// Adds how often each key occurs to BINS counts. The last bin also takes all larger keys.
KERNEL void histogram(ulong n, global const index_t* keys, global uint* counts) {
    local uint own[BINS];
    for (uint bin = get_local_id(0); bin < BINS; bin += GROUP_SIZE) own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH (i, n) atomic_inc(own + min(keys[i], (index_t)(BINS - 1)));
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < BINS; bin += GROUP_SIZE)
        if (own[bin] != 0) atomic_add(counts + bin, own[bin]);
}
)CL"};
}
