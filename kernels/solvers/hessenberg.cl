#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file hessenberg{
.needs = {method},
.text = R"CL(
#line 8 "kernels/solvers/hessenberg.cl"
// The small half of GMRES: the Hessenberg matrix H and its least-squares problem, in one group.
//
// The basis vectors are stored as they come, and `by_norms` scales them to the unit vectors V.

typedef struct {
    progress_t progress;
} state_t;

// `place` has the iteration j and the length of a cycle. The arrays lie one after another.
#define SMALL ulong2 place, global value_t *arrays
enum { BY_NORMS, DOTS, COEFFICIENTS, CORRECTIONS, COSINES, SINES, LAST_ROW, RIGHT_SIDE, MATRICES };
#define ARRAY(which, i) arrays[(which) * (place.s1 + 1) + (i)]
#define BY_NORM(i) real_part(ARRAY(BY_NORMS, i))
#define H(i, j) ARRAY(MATRICES + 2 * (j), i)
// The inner product of stored vectors i and j, for i >= j.
#define OVERLAP(i, j) ARRAY(MATRICES + 2 * (j) + 1, i)
// Adds `term` for each k from `first` to before `end`, sixteen at a time so that the loads wait
// together.
#define ADD_UP(sum, k, first, end, term)                                                           \
    for (uint start = first; start < (end); start += 16)                                           \
        UNROLLED for (uint ahead = 0; ahead < 16; ++ahead) {                                       \
            const uint k = min(start + ahead, (uint)(end)-1);                                      \
            const value_t one = term;                                                              \
            sum += start + ahead < (end) ? one : ZERO;                                             \
        }

// The right side of the least-squares problem starts as |r| e1.
KERNEL void gmres_begin(STEP_PARAMETERS, SMALL) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const real_t norm = sqrt(real_part(total(step, R_DOT_R)));
    SAVE_STATE(step, state);
    if (get_global_id(0) != 0) return;
    ARRAY(RIGHT_SIDE, 0) = from_real(norm);
    ARRAY(BY_NORMS, 0) = from_real(1 / norm);
    ARRAY(LAST_ROW, 0) = from_real(1);
}

// A group for each channel: two for each stored vector k, with its products with w and with v[j].
KERNEL void gmres_totals(SMALL, global const value_t* sums, uint count) {
    DECLARE_SUB_GROUP(sg);
    const uint channel = get_group_id(0), k = channel / 2;
    const value_t total = total_of(sg, SUM, CHANNEL(sums, OWN_CHANNELS + channel), count);
    if (get_local_id(0) == 0) *(channel % 2 == 0 ? &ARRAY(DOTS, k) : &OVERLAP(place.s0, k)) = total;
}

// Modified Gram-Schmidt gives column j of H as (I + L)^-1 V^H w, where L is the part of V^H V below
// the diagonal. L is mere rounding, so that is (I - L) V^H w. The pass that forms V^H w also forms
// L's new row, which gives the modified method's stability without its many passes.
//
// The corrections are H h without its last term, by which gmres_advance knows A V h.
KERNEL void gmres_column(STEP_PARAMETERS, SMALL, uint with_corrections) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    const uint j = place.s0, rows = IS_RUNNING(state) ? j + 1 : 0;
    FOR_EACH (i, rows) {
        value_t h = ARRAY(DOTS, i);
        ADD_UP(h, k, 0, i, -multiply(OVERLAP(i, k) * BY_NORM(k) * BY_NORM(k), ARRAY(DOTS, k)));
        h *= BY_NORM(i) * BY_NORM(j);
        H(i, j) = h;
        ARRAY(COEFFICIENTS, i) = h * BY_NORM(i);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH (i, with_corrections ? rows : 0) {
        value_t sum = ZERO;
        ADD_UP(sum, k, max((uint)i, 1U) - 1, j, multiply(H(i, k), H(k, j)));
        ARRAY(CORRECTIONS, i) = sum * BY_NORM(i);
    }
}

// Finds the Givens rotation that ends column j, and so the residual's norm. The last row of the
// product of those before it tells what they leave on the diagonal.
KERNEL void gmres_rotate(STEP_PARAMETERS, SMALL, uint channel, uint count) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const uint j = place.s0, rows = IS_RUNNING(state) ? j + 1 : 0;
    const real_t left = get_global_id(0) == 0 ? real_part(ARRAY(RIGHT_SIDE, j)) : 0;
    value_t top = ZERO;
    FOR_EACH (k, rows) top += multiply(ARRAY(LAST_ROW, k), H(k, j));
    const real_t norm = sqrt(real_part(total_of(sg, SUM, CHANNEL(sums, channel), count)));
    top = group_reduce(sg, SUM, top);
    const real_t pivot = hypot(magnitude(top), norm), sine = norm / pivot;
    FOR_EACH (k, rows) ARRAY(LAST_ROW, k) *= -sine;
    if (get_global_id(0) == 0 && IS_RUNNING(state)) {
        STOP_UNLESS(state, isfinite(pivot) && isfinite(norm), NOT_FINITE);
        STOP_UNLESS(state, isfinite(1 / pivot), BREAKDOWN);
        COUNT_ITERATION(state);
        H(j + 1, j) = from_real(norm);
        ARRAY(BY_NORMS, j + 1) = from_real(norm == 0 ? 0 : 1 / norm);
        ARRAY(COSINES, j) = ARRAY(LAST_ROW, j + 1) = top / pivot;
        ARRAY(SINES, j) = from_real(sine);
        ARRAY(RIGHT_SIDE, j) = conjugate(top / pivot) * left;
        ARRAY(RIGHT_SIDE, j + 1) = from_real(-sine * left);
        check_residual(step, &state.progress, sine * left * sine * left);
    }
    SAVE_STATE(step, state);
}

// At the end of a cycle, two arrays are free for other uses: what is left of the right side during
// a substitution, and each column's largest magnitude.
enum { REMAINDER = DOTS, COLUMN_SIZES = CORRECTIONS };

// Solves with the first `count` columns of the triangle, and gives the others a coefficient of
// zero. Returns the norm of y with each y[k] times column k's largest magnitude.
INLINE real_t substitute(SMALL, uint count) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_EACH (i, place.s0)
        ARRAY(REMAINDER, i) = ARRAY(RIGHT_SIDE, i), ARRAY(COEFFICIENTS, i) = ZERO;
    real_t size = 0;
    NOT_UNROLLED for (uint k = count; k-- != 0;) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        const value_t y = ARRAY(REMAINDER, k) / real_part(H(k, k));
        FOR_EACH (i, k) ARRAY(REMAINDER, i) -= multiply(H(i, k), y);
        if (get_global_id(0) == 0) ARRAY(COEFFICIENTS, k) = y * BY_NORM(k);
        size = hypot(size, magnitude(y) * real_part(ARRAY(COLUMN_SIZES, k)));
    }
    return size;
}

// Rotates the first j columns to a triangle, and solves with it.
//
// Where b is out of A's reach, the triangle becomes singular but for rounding, and the last columns
// only make y huge. So this takes as many as make |r| + ROUNDING |H| |y| least. That nearly
// always leaves all columns, which one solve shows.
//
// By Markov's inequality, a residual polynomial of degree j that stays within 1 has a slope of at
// most 2 j^2. A y far beyond that pursues a nearly null vector, and must gain a tenth to be taken.
// A cycle that `has_run_ahead` has too much rounding in H for a y a hundred times larger still.
KERNEL void gmres_solve(STEP_PARAMETERS, SMALL, uint has_run_ahead) {
    FOR_EACH (j, place.s0) {
        value_t top = H(0, j);
        real_t norm = 0;
        for (uint k = 0; k <= j; ++k) {
            const value_t cosine = ARRAY(COSINES, k), below = H(k + 1, j);
            const real_t sine = real_part(ARRAY(SINES, k));
            H(k, j) = multiply(conjugate(cosine), top) + sine * below;
            top = multiply(cosine, below) - sine * top;
            norm = fmax(norm, magnitude(H(k, j)));
        }
        ARRAY(COLUMN_SIZES, j) = from_real(norm);
    }
    uint count = place.s0, best = count;
    const real_t degree = max(count, 30U), usual_size = 10 * degree * degree / BY_NORM(0);
    real_t residual = magnitude(ARRAY(RIGHT_SIDE, count)), least = INFINITY;
    for (bool may_gain = true; may_gain; count -= may_gain) {
        const real_t size = substitute(place, arrays, count);
        const real_t price = clamp(size / usual_size - 1, (real_t)0, (real_t)1) / 10;
        const real_t bound = (1 + price) * residual + ROUNDING * size;
        const bool is_sound = !has_run_ahead || size <= 100 * usual_size;
        if (is_sound && bound < least) least = bound, best = count;
        residual = count == 0 ? INFINITY : hypot(residual, magnitude(ARRAY(RIGHT_SIDE, count - 1)));
        may_gain = residual < least;
    }
    if (best != count) substitute(place, arrays, best);
}
)CL"};
}
