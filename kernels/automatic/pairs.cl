#pragma once
#include "../formats/row_lanes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file pairs{
.needs = {row_lanes},
.text = R"CL(
#line 8 "kernels/automatic/pairs.cl"
// Residuals to 48 bits on a device without double precision. A number is the sum of a pair of
// floats (Dekker, "A floating-point technique for extending the available precision", 1971), and a
// complex number has a pair for each part.

// Each rounding error below is found exactly, which a fused operation would spoil.
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    value_t high, low;
} pair_t;

// Knuth's two-sum: the rounded sum, and what that left out.
INLINE pair_t exact_sum(value_t a, value_t b) {
    const value_t sum = a + b, from_b = sum - a;
    const pair_t result = {sum, (a - (sum - from_b)) + (b - from_b)};
    return result;
}

INLINE pair_t add_pairs(pair_t a, pair_t b) {
    const pair_t sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

// sum - a x, for a real a.
INLINE pair_t subtract_multiple(pair_t sum, real_t a_high, real_t a_low, pair_t x) {
    const value_t a = (value_t)(-a_high), rounded = a * x.high;
    const pair_t product = {rounded, fma(a, x.high, -rounded) + (a * x.low - a_low * x.high)};
    return add_pairs(sum, product);
}

INLINE pair_t subtract_product(pair_t sum, pair_t a, pair_t x) {
    sum = subtract_multiple(sum, real_part(a.high), real_part(a.low), x);
#if IS_COMPLEX
    const pair_t turned = {(value_t)(-x.high.y, x.high.x), (value_t)(-x.low.y, x.low.x)};
    sum = subtract_multiple(sum, a.high.y, a.low.y, turned);
#endif
    return sum;
}

// r = b - A x, rounded to a float. `sizes` gets |r| together with the likely error of the pairs, so
// that a small size can be trusted. A term's error is 2^-48 of it, and a factor under 2^-126 is
// lost.
KERNEL void find_residual(ROWS, global const value_t* restrict lows,
                          global const pair_t* restrict b, global const pair_t* restrict x,
                          global value_t* restrict r, global value_t* restrict sizes) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        pair_t sum = {ZERO, ZERO};
        if (LEADS(row)) sum = b[row];
        real_t error = 0;
        FOR_EACH_IN_ROW (entry, row) {
            const pair_t a = {values[entry], lows[entry]}, x_j = x[columns[entry]];
            sum = subtract_product(sum, a, x_j);
            error = hypot(error, (0x1p-48f * magnitude(a.high) + 0x1p-126f) * magnitude(x_j.high));
        }
        OVER_LANES for (uint step = ROW_WIDTH / 2; step != 0; step /= 2) {
            const pair_t other = {lane_shuffle_value(sg, sum.high, sg.lane ^ step),
                                  lane_shuffle_value(sg, sum.low, sg.lane ^ step)};
            sum = add_pairs(sum, other);
            error = hypot(error, as_float(lane_shuffle(sg, as_uint(error), sg.lane ^ step)));
        }
        if (LEADS(row)) r[row] = sum.high, sizes[row] = from_real(magnitude(sum.high) + error);
    }
}

// next = x + d
KERNEL void add_correction(ulong n, global const pair_t* restrict x,
                           global const value_t* restrict d, global pair_t* restrict next) {
    FOR_EACH (i, n) {
        const pair_t correction = {d[i], ZERO};
        next[i] = add_pairs(x[i], correction);
    }
}
)CL"};
}
