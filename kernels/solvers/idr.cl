#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file idr{
.needs = {method},
.constants = "HISTORY SHADOWS",
.text = R"CL(
#line 9 "kernels/solvers/idr.cl"
// The steps of IDR(s), with s = SHADOWS. G = A U, and M = P^H G is kept lower triangular.
//
// The shadow vectors P are random, so they are made from a hash and never stored.

typedef struct {
    progress_t progress;
    value_t omega, beta;
} state_t;

// The arrays in `small`: M, f = P^H r, and the coefficients of the step at hand.
#define M(i, j) small[(j)*SHADOWS + (i)]
#define F(i) M(i, SHADOWS)
#define C(i) M(i, SHADOWS + 1)
#define FOR_EACH_SHADOW(j) for (uint j = 0; j < SHADOWS; ++j)

INLINE real_t shadow(uint j, ulong i) {
    uint bits = ((uint)i * SHADOWS + j + 1) * 2654435761U;
    bits = (bits ^ bits >> 15) * 2246822519U;
    return (int)((bits ^ bits >> 13) * 3266489917U) * 0x1p-31f;
}

// M = I;  omega = 1
KERNEL void idr_begin(STEP_PARAMETERS, global value_t* small) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    state.omega = from_real(1);
    SAVE_STATE(step, state);
    FOR_EACH (i, SHADOWS)
        FOR_EACH_SHADOW (j) M(i, j) = from_real(i == j);
}

// Sums P^H g. `first` is the number of the first element, among those of all ranks.
KERNEL void idr_shadow_dots(STEP_PARAMETERS, ulong first, CONST_VECTOR(g)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    value_t dots[SHADOWS];
    UNROLLED FOR_EACH_SHADOW (j) dots[j] = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t g_i = AT(g, i);
        UNROLLED FOR_EACH_SHADOW (j) dots[j] += shadow(j, first + i) * g_i;
    }
    UNROLLED_UNLESS_BARRIERS FOR_EACH_SHADOW (j) store_sum(step, OWN_CHANNELS + j, dots[j]);
}

// Solves M c = f, from row and column k on.
KERNEL void idr_plan(STEP_PARAMETERS, uint k, global value_t* small) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    NOT_UNROLLED for (uint i = 0; i < (k == 0 ? SHADOWS : 0); ++i) {
        const value_t sum = total(step, OWN_CHANNELS + i);
        if (get_global_id(0) == 0) F(i) = sum;
    }
    for (uint i = k; i < SHADOWS && get_global_id(0) == 0; ++i) {
        value_t rest = F(i);
        for (uint j = k; j < i; ++j) rest -= multiply(M(i, j), C(j));
        C(i) = divide(rest, M(i, i));
    }
}

// v = r - G c
KERNEL void idr_combine(STEP_PARAMETERS, uint k, INPUT(small), BLOCK(g), INPUT(r), OUTPUT(v)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    WHILE_RUNNING (state, i, n) {
        value_t sum = r[i];
        for (uint j = k; j < SHADOWS; ++j) sum -= multiply(C(j), IN_BLOCK(g, j, i));
        v[i] = sum;
    }
}

// u[k] = U c + omega z, where z = M^-1 v
KERNEL void idr_direction(STEP_PARAMETERS, uint k, INPUT(small), INPUT(z), BLOCK(u)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    WHILE_RUNNING (state, i, n) {
        value_t sum = multiply(state.omega, z[i]);
        for (uint j = k; j < SHADOWS; ++j) sum += multiply(C(j), IN_BLOCK(u, j, i));
        IN_BLOCK(u, k, i) = sum;
    }
}

// Finds the c for which g[k] - G c is orthogonal to the first k shadows, and from that M's column
// k, beta = f[k] / M(k, k) and the new f.
KERNEL void idr_biorthogonalise(STEP_PARAMETERS, uint k, global value_t* small) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    NOT_UNROLLED FOR_EACH_SHADOW (i) {
        value_t rest = total(step, OWN_CHANNELS + i);
        STOP_UNLESS(state, is_finite(rest), NOT_FINITE);
        if (get_global_id(0) == 0) {
            for (uint j = 0; j < min(i, k); ++j) rest -= multiply(M(i, j), C(j));
            if (i < k) C(i) = divide(rest, M(i, i));
            if (i >= k) M(i, k) = rest;
            if (i == k) state.beta = divide(F(k), rest);
            if (i > k) F(i) -= multiply(state.beta, rest);
        }
    }
    STOP_UNLESS(state, is_finite(state.beta), BREAKDOWN);
    COUNT_ITERATION(state);
    SAVE_STATE(step, state);
}

// g[k] -= G c;  u[k] -= U c;  r -= beta g[k];  x += beta u[k]
KERNEL void idr_advance(STEP_PARAMETERS, uint k, INPUT(small), BLOCK(g), BLOCK(u), OUTPUT(r),
                        VECTOR(x)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    value_t r_dot_r = ZERO;
    WHILE_RUNNING (state, i, n) {
        value_t g_i = IN_BLOCK(g, k, i), u_i = IN_BLOCK(u, k, i);
        for (uint j = 0; j < k; ++j) {
            g_i -= multiply(C(j), IN_BLOCK(g, j, i));
            u_i -= multiply(C(j), IN_BLOCK(u, j, i));
        }
        const value_t r_i = r[i] - multiply(state.beta, g_i);
        AT(x, i) += unit * multiply(state.beta, u_i);
        if (k != 0) IN_BLOCK(g, k, i) = g_i, IN_BLOCK(u, k, i) = u_i;
        r[i] = r_i;
        r_dot_r = add_dot(r_i, r_i, r_dot_r);
    }
    store_sum(step, R_DOT_R, r_dot_r);
}

// With t = A z:  r -= omega t;  x += omega z. Without z, that is r.
//
// omega minimises r, unless t is so nearly orthogonal to r that it would be tiny and spoil the
// following steps. Then it is taken as if their cosine were LEAST_COSINE, the value of Sleijpen and
// Van der Vorst ("Maintaining convergence properties of BiCGstab methods", 1995).
#define LEAST_COSINE 0.7f
KERNEL void idr_reduce(STEP_PARAMETERS, INPUT(z), INPUT(t), OUTPUT(r), VECTOR(x)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const value_t t_dot_r = conjugate(product_total(step, FIRST_DOT));
    const real_t t_norm = sqrt(real_part(product_total(step, SECOND_DOT)));
    const real_t r_norm = exp2(solver_state->log2_residuals[state.progress.iterations % HISTORY]);
    state.omega =
        direction_of(t_dot_r) * fmax(magnitude(t_dot_r) / t_norm, LEAST_COSINE * r_norm) / t_norm;
    STOP_UNLESS(state, isfinite(t_norm), NOT_FINITE);
    STOP_UNLESS(state, is_finite(state.omega), BREAKDOWN);
    COUNT_ITERATION(state);
    SAVE_STATE(step, state);
    value_t r_dot_r = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t old_r = r[i], r_i = old_r - multiply(state.omega, t[i]);
        AT(x, i) += unit * multiply(state.omega, z ? z[i] : old_r);
        r[i] = r_i;
        r_dot_r = add_dot(r_i, r_i, r_dot_r);
    }
    store_sum(step, R_DOT_R, r_dot_r);
}
)CL"};
}
