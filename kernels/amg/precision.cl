#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_precision{
.text = R"CL(
#line 6 "kernels/amg/precision.cl"
// Takes values in double precision to single precision and back.

#if IS_COMPLEX
typedef float2 single_t;
#define narrowed convert_float2
#define widened convert_double2
#else
typedef float single_t;
#define narrowed convert_float
#define widened convert_double
#endif

KERNEL void narrow_values(ulong n, real_t factor, global const value_t* from, global single_t* to) {
    FOR_EACH (i, n) to[i] = narrowed(factor * from[i]);
}

KERNEL void find_largest(ulong n, CONST_VECTOR(x), global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    real_t largest = 0;
    FOR_EACH (i, n)
        largest = fmax(largest, fmax(fabs(real_part(AT(x, i))), fabs(imaginary_part(AT(x, i)))));
    store_partial(sg, MAXIMUM, from_real(largest), partials);
}

// Divides by the largest element, rounded down to a power of two, and leaves that in `unit`.
KERNEL void narrow_vector(ulong n, CONST_VECTOR(x), global const value_t* partials,
                          global real_t* unit, global single_t* to) {
    DECLARE_SUB_GROUP(sg);
    const real_t largest = real_part(total_of(sg, MAXIMUM, partials, get_num_groups(0)));
    const int exponent = clamp(ilogb(largest), -1000, 1000);
    if (get_global_id(0) == 0) *unit = ldexp((real_t)1, exponent);
    const real_t factor = ldexp((real_t)1, -exponent);
    FOR_EACH (i, n) to[i] = narrowed(factor * AT(x, i));
}

KERNEL void widen_vector(ulong n, real_t scale, global const real_t* unit,
                         global const single_t* from, VECTOR(x)) {
    const real_t factor = *unit * scale;
    FOR_EACH (i, n) AT(x, i) = factor * widened(from[i]);
}
)CL"};
}
