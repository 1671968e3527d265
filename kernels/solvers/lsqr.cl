#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file lsqr{
.needs = {method},
.text = R"CL(
#line 8 "kernels/solvers/lsqr.cl"
// The steps of LSQR. Its unit vectors are u / beta and v / alpha, with v = M^-1 p and
// alpha^2 = p . v. u takes the place of r.

enum { P_DOT_P = OWN_CHANNELS, P_DOT_V };

typedef struct {
    progress_t progress;
    real_t alpha, beta, rho_bar, phi_bar;
} state_t;

// A sum over the elements of x.
INLINE real_t total_over_x(step_t step, uint channel) {
    return real_part(total_of(step.sg, SUM, CHANNEL(step.sums, channel), get_num_groups(0)));
}

INLINE real_t inverse_or_zero(real_t norm) {
    return norm == 0 ? 0 : 1 / norm;
}

// u = A v / alpha - (alpha / beta) u
KERNEL void lsqr_left(STEP_PARAMETERS, INPUT(a_v), OUTPUT(u)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    const real_t by_alpha = 1 / state.alpha, back = state.alpha / state.beta;
    value_t u_dot_u = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t u_i = a_v[i] * by_alpha - back * u[i];
        u[i] = u_i;
        u_dot_u = add_dot(u_i, u_i, u_dot_u);
    }
    store_sum(step, R_DOT_R, u_dot_u);
}

// p = A^H u / beta - (beta / alpha) p, where the first has no old p.
KERNEL void lsqr_right(STEP_PARAMETERS, INPUT(a_u), OUTPUT(p)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    state.beta = sqrt(real_part(total(step, R_DOT_R)));
    SAVE_STATE(step, state);
    const real_t by_beta = inverse_or_zero(state.beta), back = state.beta / state.alpha;
    value_t p_dot_p = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t p_i = a_u[i] * by_beta - (state.alpha == 0 ? ZERO : back * p[i]);
        p[i] = p_i;
        p_dot_p = add_dot(p_i, p_i, p_dot_p);
    }
    store_sum(step, P_DOT_P, p_dot_p);
    store_sum(step, P_DOT_V, p_dot_p);
}

// alpha = sqrt(p . v);  rho bar = alpha;  phi bar = beta;  w = v / alpha
KERNEL void lsqr_begin(STEP_PARAMETERS, INPUT(v), OUTPUT(w)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const real_t p_dot_v = total_over_x(step, P_DOT_V);
    STOP_UNLESS(state, isfinite(p_dot_v), NOT_FINITE);
    STOP_UNLESS(state, p_dot_v > 0, BREAKDOWN);
    state.rho_bar = state.alpha = sqrt(p_dot_v), state.phi_bar = state.beta;
    SAVE_STATE(step, state);
    WHILE_RUNNING (state, i, n) w[i] = v[i] / state.alpha;
}

// A rotation clears beta from the bidiagonal matrix. Then x += (phi / rho) w, and
// w = v / alpha - (theta / rho) w. The cycle also ends where |A^H r| <= flat |r|. If A's columns
// have been multiplied by `column_weights`, so is the step.
KERNEL void lsqr_update(STEP_PARAMETERS, real_t flat, INPUT(v), OUTPUT(w), VECTOR(x),
                        INPUT(column_weights)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const real_t p_norm = sqrt(total_over_x(step, P_DOT_P)), p_dot_v = total_over_x(step, P_DOT_V);
    const real_t rho = hypot(state.rho_bar, state.beta);
    const real_t cosine = state.rho_bar / rho, sine = state.beta / rho;
    const real_t length = cosine * state.phi_bar / rho;
    STOP_UNLESS(state, isfinite(p_dot_v) && isfinite(rho), NOT_FINITE);
    STOP_UNLESS(state, p_dot_v >= 0 && isfinite(length), BREAKDOWN);
    COUNT_ITERATION(state);
    state.alpha = sqrt(p_dot_v), state.rho_bar = -cosine * state.alpha, state.phi_bar *= sine;
    const real_t by_alpha = inverse_or_zero(state.alpha), back = sine * state.alpha / rho;
    WHILE_RUNNING (state, i, n) {
        const value_t w_i = w[i];
        AT(x, i) += unit * (length * w_i) * (column_weights ? real_part(column_weights[i]) : 1);
        w[i] = v[i] * by_alpha - back * w_i;
    }
    check_residual(step, &state.progress, state.phi_bar * state.phi_bar);
    STOP_UNLESS(state, fabs(cosine) * p_norm > flat, SMALL_ENOUGH);
    STOP_UNLESS(state, state.alpha != 0, BREAKDOWN);
    SAVE_STATE(step, state);
}
)CL"};
}
