#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file pipelined_cg{
.needs = {method},
.constants = "PRECONDITIONED",
.text = R"CL(
#line 9 "kernels/solvers/pipelined_cg.cl"
// Pipelined CG keeps u = M^-1 r and w = A u by recurrences, beside p and its images s = A p,
// q = M^-1 s and z = A q. So its inner products do not wait for m = M^-1 w and n = A m. Unless it
// is PRECONDITIONED, u is r, m is w, and q is s.

enum { OF_R_DOT_R, OF_R_DOT_U, OF_W_DOT_U };

typedef struct {
    progress_t progress;
    real_t first_rho, rho, curvature; // r . u at the cycle's start and now, and p . A p
    real_t spare;
} state_t;

//     beta = (r . u) / (old r . u);  p . A p = w . u - beta^2 (old p . A p)
//     alpha = (r . u) / (p . A p)
//     z = n + beta z;  q = m + beta q;  s = w + beta s;  p = u + beta p
//     x += alpha p;  r -= alpha s;  u -= alpha q;  w -= alpha z;  sums r . r, r . u and w . u
//
// Once the recurrences have drifted, a sign turns or r . u falls below `least_fall` of its first
// value. The cycle then ends, and the next starts from the true residual. So it does after a step
// that goes half of that way, as one that solves penalty rows, since a later start would lose more.
KERNEL void pipelined_cg_step(STEP_PARAMETERS, uint bank, uint next_bank, real_t least_fall,
                              INPUT(m), INPUT(a_m), OUTPUT(z), OUTPUT(q), OUTPUT(s), OUTPUT(p),
                              OUTPUT(w), OUTPUT(u), OUTPUT(r), VECTOR(x) AND_WEIGHTS(weights)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const value_t of_r = load_share(step, bank + OF_R_DOT_R),
                  of_u = load_share(step, bank + OF_R_DOT_U),
                  of_w = load_share(step, bank + OF_W_DOT_U);
    const real_t r_dot_r = real_total(step, of_r), rho = real_total(step, of_u),
                 w_dot_u = real_total(step, of_w);
    const bool is_first = state.progress.iterations == 0;
    const real_t beta = is_first ? 0 : rho / state.rho;
    const real_t curvature = w_dot_u - beta * beta * state.curvature, alpha = rho / curvature;
    check_residual(step, &state.progress, r_dot_r);
    STOP_UNLESS(state, isfinite(rho) && isfinite(w_dot_u), NOT_FINITE);
    const bool is_sound = rho / state.first_rho > least_fall && beta > sqrt(least_fall) &&
                          curvature / state.curvature > 0;
    STOP_UNLESS(state, is_first || is_sound, SMALL_ENOUGH);
    STOP_UNLESS(state, rho != 0 && isfinite(alpha), BREAKDOWN);
    if (IS_RUNNING(state))
        state.first_rho = is_first ? rho : state.first_rho, state.rho = rho,
        state.curvature = curvature;
    COUNT_ITERATION(state);
    SAVE_STATE(step, state);

    value_t next_r_dot_r = ZERO, r_dot_u = ZERO, next_w_dot_u = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t old_u = PRECONDITIONED ? u[i] : r[i];
        const value_t z_i = a_m[i] + beta * z[i], s_i = w[i] + beta * s[i],
                      p_i = old_u + beta * p[i];
        const value_t r_i = r[i] - alpha * s_i, w_i = w[i] - alpha * z_i;
        value_t u_i = r_i;
        if (PRECONDITIONED) {
            const value_t q_i = m[i] + beta * q[i];
            q[i] = q_i, u[i] = u_i = old_u - alpha * q_i;
        }
        z[i] = z_i, s[i] = s_i, p[i] = p_i, r[i] = r_i, w[i] = w_i;
        AT(x, i) += unit * alpha * p_i;
        next_r_dot_r = add_square(WEIGHT(weights, i) * r_i, next_r_dot_r);
        r_dot_u = add_dot(r_i, u_i, r_dot_u);
        next_w_dot_u = add_dot(w_i, u_i, next_w_dot_u);
    }
    store_sum(step, next_bank + OF_R_DOT_R, next_r_dot_r);
    store_sum(step, next_bank + OF_R_DOT_U, r_dot_u);
    store_sum(step, next_bank + OF_W_DOT_U, next_w_dot_u);
}
)CL"};
}
