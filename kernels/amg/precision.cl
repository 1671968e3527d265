#pragma once
#include "../dense/interleaved.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_precision{
.needs = {interleaved},
.text = R"CL(
#line 8 "kernels/amg/precision.cl"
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

KERNEL void find_largest(ulong rows, CONST_VECTOR(x), global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    local value_t room[GROUP_SIZE];
    value_t largest[OWN];
    FOR_EACH_OWN (c) largest[c] = ZERO;
    FOR_EACH_IN_ROWS(item, c, rows) {
        const value_t element = AT(x, ELEMENT_OF(item, c));
        const real_t size = fmax(fabs(real_part(element)), fabs(imaginary_part(element)));
        largest[c] = from_real(fmax(real_part(largest[c]), size));
    }
    store_column_partials(sg, MAXIMUM, largest, room, partials);
}

// A column's unit is its largest element, rounded down to a power of two. A group per column.
KERNEL void find_units(uint count, global const value_t* partials, global real_t* units) {
    DECLARE_SUB_GROUP(sg);
    const uint column = get_group_id(0);
    const real_t largest = real_part(total_of(sg, MAXIMUM, CHANNEL(partials, column), count));
    if (get_local_id(0) == 0) units[column] = ldexp((real_t)1, clamp(ilogb(largest), -1000, 1000));
}

KERNEL void narrow_block(ulong n, CONST_VECTOR(x), global const real_t* restrict units,
                         global single_t* restrict to) {
    FOR_EACH (i, n) to[i] = narrowed(AT(x, i) * (1 / units[i % WIDTH]));
}

KERNEL void widen_block(ulong n, real_t scale, global const real_t* restrict units,
                        global const single_t* restrict from, VECTOR(x)) {
    FOR_EACH (i, n) AT(x, i) = units[i % WIDTH] * scale * widened(from[i]);
}
)CL"};
}
