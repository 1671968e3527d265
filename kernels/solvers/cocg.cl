#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cocg{
.needs = {method},
.text = R"CL(
#line 8 "kernels/solvers/cocg.cl"
// The steps of COCG, with z = M^-1 r and q = A p. They are those of CG, but a . b here is the sum
// of a[i] b[i], without a conjugate. M^-1 is the vector d, or else the host writes z; with neither,
// it is the identity.

enum { R_DOT_Z = OWN_CHANNELS, P_DOT_Q };

typedef struct {
    progress_t progress;
    value_t rho;
} state_t;

INLINE value_t times_diagonal(global const value_t* d, ulong i, value_t r_i) {
    return d ? multiply(d[i], r_i) : r_i;
}

KERNEL void cocg_dot(STEP_PARAMETERS, uint channel, INPUT(a), INPUT(b)) {
    DECLARE_STEP(step);
    const state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    value_t sum = ZERO;
    WHILE_RUNNING (state, i, n) sum = multiply_add(a[i], b[i], sum);
    store_sum(step, channel, sum);
}

// beta = (r . z) / (old r . z);  p = z + beta p
KERNEL void cocg_direction(STEP_PARAMETERS, INPUT(r), INPUT(d), INPUT(z), OUTPUT(p)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const value_t rho = total(step, R_DOT_Z), beta = divide(rho, state.rho);
    const bool is_first = state.progress.iterations == 0;
    check_residual(step, &state.progress, real_part(total(step, R_DOT_R)));
    STOP_UNLESS(state, is_finite(rho), NOT_FINITE);
    STOP_UNLESS(state, !is_zero(rho) && (is_first || is_finite(beta)), BREAKDOWN);
    state.rho = rho;
    SAVE_STATE(step, state);
    WHILE_RUNNING (state, i, n) {
        const value_t z_i = z ? z[i] : times_diagonal(d, i, r[i]);
        p[i] = is_first ? z_i : multiply_add(beta, p[i], z_i);
    }
}

// alpha = (r . z) / (p . q);  x += alpha p;  r -= alpha q;  sums |r|^2 and r . d r
KERNEL void cocg_update(STEP_PARAMETERS, INPUT(p), INPUT(q), INPUT(d), OUTPUT(r),
                        VECTOR(x) AND_WEIGHTS(weights)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const value_t curvature = total(step, P_DOT_Q), alpha = divide(state.rho, curvature);
    STOP_UNLESS(state, is_finite(curvature), NOT_FINITE);
    STOP_UNLESS(state, is_finite(alpha), BREAKDOWN);
    COUNT_ITERATION(state);
    SAVE_STATE(step, state);
    value_t r_dot_r = ZERO, r_dot_z = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t r_i = r[i] - multiply(alpha, q[i]);
        AT(x, i) += unit * multiply(alpha, p[i]);
        r[i] = r_i;
        r_dot_r = add_square(WEIGHT(weights, i) * r_i, r_dot_r);
        r_dot_z = multiply_add(r_i, times_diagonal(d, i, r_i), r_dot_z);
    }
    store_sum(step, R_DOT_R, r_dot_r);
    store_sum(step, R_DOT_Z, r_dot_z);
}
)CL"};
}
