#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file probes{
.text = R"CL(
#line 6 "kernels/solvers/probes.cl"
// Estimates the norms of an operator's rows from its images of random vectors.

// Independent numbers with a mean of 0 and a variance of 1. Their signs are random, and so are
// their magnitudes, from 0.48 to 1.44: signs alone would often cancel in a row like (1, -1).
KERNEL void draw_probe(ulong n, ulong first, uint probe, global value_t* v) {
    FOR_EACH (i, n) {
        ulong bits = ((first + i) * 256 + probe + 1) * 0x9e3779b97f4a7c15UL; // SplitMix64
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9UL;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111ebUL;
        const real_t size = 0.96f * (0.5f + (uint)(bits >> 40) * 0x1p-24f);
        v[i] = from_real(bits & 1UL << 39 ? size : -size);
    }
}

// norms = the root mean square of the images so far, of which this one is number `count`.
KERNEL void add_probe(ulong n, uint count, global const value_t* image, global real_t* norms) {
    const real_t share = 1 / (real_t)count;
    FOR_EACH (i, n) {
        const real_t earlier = count == 1 ? 0 : sqrt(1 - share) * norms[i];
        norms[i] = hypot(earlier, sqrt(share) * magnitude(image[i]));
    }
}
)CL"};
}
