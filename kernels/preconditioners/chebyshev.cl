R"CL(
#line 3 "kernels/preconditioners/chebyshev.cl"
// The vector work of Chebyshev's iteration.

// d = keep d + gain D^-1 r;  z += d. The first step has a `keep` of 0, and reads neither d nor z.
KERNEL void chebyshev_step(ulong n, real_t keep, real_t gain, global const value_t* inverses,
                           global const value_t* r, global value_t* d, VECTOR(z)) {
    FOR_EACH (i, n) {
        const value_t fresh = multiply(inverses[i], r[i]) * gain;
        d[i] = keep == 0 ? fresh : d[i] * keep + fresh;
        AT(z, i) = keep == 0 ? d[i] : AT(z, i) + d[i];
    }
}

// Numbers between -1 and 1 without a pattern, over the root of each row's inverse diagonal.
KERNEL void scatter_start(ulong n, global const value_t* inverses, global value_t* start) {
    FOR_EACH (i, n) {
        uint bits = ((uint)i + 1) * 2654435761U;
        bits = (bits ^ bits >> 15) * 2246822519U;
        start[i] = from_real((int)(bits ^ bits >> 13) * 0x1p-31f * rsqrt(magnitude(inverses[i])));
    }
}
)CL"
