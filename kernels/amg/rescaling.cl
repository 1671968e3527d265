#pragma once
#include "../formats/row_lanes.cl"
#include "../opencl/reciprocal.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_rescaling{
.needs = {reciprocal, row_lanes},
.text = R"CL(
#line 9 "kernels/amg/rescaling.cl"
// The search for a near-null vector of a scalar matrix, and the scaling by it.

// B = -A, with each entry as large as its tie and turned as if the diagonal were positive.
KERNEL void measure_votes(ROWS, global const value_t* diagonal, global const real_t* roots,
                          global value_t* restrict votes) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        const value_t turn = -conjugate(direction_of(OWN(diagonal, row)));
        FOR_EACH_IN_ROW (entry, row)
            votes[entry] = multiply(turn, values[entry]) * (roots[row] * roots[columns[entry]]);
    }
}

// An aggregate's root has the phase 1. Another member takes the phase of B v over the members that
// have one. `old` is null at first.
KERNEL void spread_phases(ROWS, global const index_t* aggregates, global const index_t* of_roots,
                          global const value_t* old, global value_t* restrict phases) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        value_t sum = ZERO;
        FOR_EACH_IN_ROW (entry, row)
            if (old && columns[entry] != row && aggregates[columns[entry]] == aggregates[row])
                sum = multiply_add(values[entry], old[columns[entry]], sum);
        sum = ROW_SUM(sum);
        if (LEADS(row))
            phases[row] = of_roots[row] != NO_INDEX ? from_real(1)
                          : is_zero(sum)            ? ZERO
                                                    : direction_of(sum);
    }
}

// Turns each member by its aggregate's phase.
KERNEL void join_phases(ulong n, global const index_t* aggregates, global const value_t* coarse,
                        global value_t* phases) {
    FOR_EACH (i, n)
        phases[i] = direction_of(aggregates[i] == NO_INDEX || !coarse
                                     ? phases[i]
                                     : multiply(phases[i], coarse[aggregates[i]]));
}

// A node that was led astray by one strong tie is outvoted by the others.
KERNEL void vote_on_phases(ROWS, global const value_t* old, global value_t* restrict phases) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        value_t sum = ZERO;
        FOR_EACH_IN_ROW (entry, row)
            if (columns[entry] != row) sum = multiply_add(values[entry], old[columns[entry]], sum);
        sum = ROW_SUM(sum);
        if (LEADS(row)) phases[row] = is_zero(sum) ? old[row] : direction_of(sum);
    }
}

// v = phases / |diag A|^(power / 2)
KERNEL void fill_guess(ulong n, uint power, global const value_t* diagonal,
                       global const value_t* phases, global value_t* v) {
    FOR_EACH (i, n) {
        const real_t root = is_zero(diagonal[i]) ? 1 : rsqrt(magnitude(diagonal[i]));
        v[i] = (phases ? phases[i] : from_real(1)) * (power == 0   ? 1
                                                      : power == 1 ? root
                                                                   : root * root);
    }
}

// A step of Jacobi's iteration on A v = 0, in which no element turns round or comes near zero.
KERNEL void relax_guess(ROWS, global const value_t* diagonal, global const real_t* roots,
                        global const value_t* old, global value_t* restrict v) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        value_t sum = ZERO;
        FOR_EACH_IN_ROW (entry, row)
            if (roots[columns[entry]] != 0)
                sum = multiply_add(values[entry], old[columns[entry]], sum);
        sum = ROW_SUM(sum);
        if (!LEADS(row)) continue;
        const value_t own = old[row];
        const real_t change =
            roots[row] == 0
                ? 0
                : real_part(multiply(multiply(sum, reciprocal(diagonal[row])), reciprocal(own)));
        v[row] = own * clamp(1 - change / 2, (real_t)0.5f, (real_t)4);
    }
}

// diag(u) A diag(v)
KERNEL void scale_both_sides(ROWS, global const value_t* u, global const value_t* v,
                             global value_t* restrict scaled) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row)
        FOR_EACH_IN_ROW (entry, row)
            scaled[entry] = multiply(multiply(u[row], values[entry]), v[columns[entry]]);
}

KERNEL void conjugate_elements(ulong n, global const value_t* from, global value_t* to) {
    FOR_EACH (i, n) to[i] = conjugate(from[i]);
}
)CL"};
}
