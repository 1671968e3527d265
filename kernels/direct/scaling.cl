#pragma once
#include "../formats/csr.cl"
#include "scaled.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file direct_scaling{
.needs = {csr, direct_scaled},
.text = R"CL(
#line 9 "kernels/direct/scaling.cl"
// Finds the scales of a factorisation, and the norms that its backward errors need.

// Changes the scales so that each row's entry in its partner's column has a magnitude near 1. An
// empty list of partners stands for the diagonal. In a symmetric matrix, the partner's own row
// changes the column's scale.
KERNEL void scale_to_partners(ulong n, CSR_MATRIX, global const uint* partners, uint is_symmetric,
                              SCALES, global int* new_rows, global int* new_columns) {
    FOR_EACH (row, n) {
        const uint column = partners ? partners[row] : row, end = row_offsets[row + 1];
        const uint entry = first_not_below(columns, row_offsets[row], end, column);
        const real_t own = entry < end && columns[entry] == column ? magnitude(values[entry]) : 0;
        const int excess = own != 0 && isfinite(own)
                               ? ilogb(own) + row_exponents[row] + column_exponents[column]
                               : 0;
        new_rows[row] = row_exponents[row] - (excess >> 1);
        if (!is_symmetric) new_columns[column] = column_exponents[column] - (excess >> 1);
    }
}

// A sub-group for each row. The channels get the infinity norms of A and of the scaled A, the
// largest scaled entry, and whether a diagonal entry is zero. With `levelling` as its rows' scales,
// the matrix has rows whose magnitudes sum to between 1 and 2.
KERNEL void measure_rows(CSR_MATRIX, SCALES, global int* levelling, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t found[4] = {ZERO, ZERO, ZERO, ZERO};
    for (uint first = get_group_id(0) * SUB_GROUPS; first < size.s0;
         first += get_num_groups(0) * SUB_GROUPS) {
        const uint row = min(first + sg.id, (uint)size.s0 - 1); // spare sub-groups repeat the last
        real_t sum = 0, scaled_sum = 0;
        bool has_diagonal = false;
        for (uint entry = row_offsets[row] + sg.lane; entry < row_offsets[row + 1];
             entry += LANES) {
            const real_t own = magnitude(values[entry]), scaled = SCALED(own, row, columns[entry]);
            sum += own, scaled_sum += scaled;
            has_diagonal |= columns[entry] == row && own != 0;
            found[2] = combine(sg, MAXIMUM, found[2], from_real(scaled));
        }
        found[0] = combine(sg, MAXIMUM, found[0], lane_sum(sg, from_real(sum), LANES));
        scaled_sum = real_part(lane_sum(sg, from_real(scaled_sum), LANES));
        found[1] = combine(sg, MAXIMUM, found[1], from_real(scaled_sum));
        if (sg.lane == 0 && row == first + sg.id)
            levelling[row] = row_exponents[row] - (isnormal(scaled_sum) ? ilogb(scaled_sum) : 0);
        if (lane_ballot(sg, has_diagonal) == 0) found[3] = from_real(1);
    }
    UNROLLED_UNLESS_BARRIERS for (uint k = 0; k < 4; ++k)
        store_partial(sg, MAXIMUM, found[k], CHANNEL(partials, k));
}

// The infinity norms of r, b and x, and then of the scaled ones.
KERNEL void measure_solution(ulong n, CONST_VECTOR(r), CONST_VECTOR(b), CONST_VECTOR(x), SCALES,
                             global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t found[6] = {ZERO, ZERO, ZERO, ZERO, ZERO, ZERO};
    FOR_EACH (i, n) {
        const real_t own[3] = {magnitude(AT(r, i)), magnitude(AT(b, i)), magnitude(AT(x, i))};
        UNROLLED for (uint k = 0; k < 3; ++k) {
            const real_t scaled = ldexp(own[k], k == 2 ? -column_exponents[i] : row_exponents[i]);
            found[k] = combine(sg, MAXIMUM, found[k], from_real(own[k]));
            found[3 + k] = combine(sg, MAXIMUM, found[3 + k], from_real(scaled));
        }
    }
    UNROLLED_UNLESS_BARRIERS for (uint k = 0; k < 6; ++k)
        store_partial(sg, MAXIMUM, found[k], CHANNEL(partials, k));
}

// A right side or a solution of pseudo-random elements. Scaled, they lie between 1 and 2.
KERNEL void fill_probe(ulong n, global const int* exponents, uint is_solution, global value_t* b) {
    FOR_EACH (i, n) {
        const uint bits = sampled((i + 1) * (i + 3), 1 << 20);
        b[i] = from_real(
            ldexp(1 + (real_t)bits / (1 << 20), is_solution ? exponents[i] : -exponents[i]));
    }
}

// The next right side of inverse iteration on the scaled matrix.
KERNEL void feed_back(ulong n, SCALES, global const value_t* x, global value_t* b) {
    FOR_EACH (i, n) b[i] = ldexp(x[i], -row_exponents[i] - column_exponents[i]);
}
)CL"};
}
