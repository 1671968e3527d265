R"CL(
#line 3 "kernels/common/probe.cl"
// One work-item counts to n, in a loop that no compiler can shorten. `odd` stays odd.
KERNEL void count_rounds(uint n, global uint* out) {
    uint rounds = 0, odd = 1;
    for (; rounds < n && odd != n; ++rounds) odd = 3 * odd + 2;
    out[0] = rounds, out[1] = odd;
}
)CL"
