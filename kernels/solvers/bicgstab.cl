#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file bicgstab{
.needs = {method},
.text = R"CL(
#line 8 "kernels/solvers/bicgstab.cl"
// The steps of BiCGStab, with y = M^-1 p, v = A y, z = M^-1 r and t = A z.

enum { SHADOW_DOT_R = OWN_CHANNELS };

typedef struct {
    progress_t progress;
    value_t rho, alpha, omega;
} state_t;

// rho = shadow . r;  beta = (rho / old rho) (alpha / omega);  p = r + beta (p - omega v)
KERNEL void bicgstab_direction(STEP_PARAMETERS, INPUT(r), INPUT(v), OUTPUT(p)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const value_t rho = total(step, SHADOW_DOT_R);
    const value_t beta = multiply(divide(rho, state.rho), divide(state.alpha, state.omega));
    const bool is_first = state.progress.iterations == 0;
    check_residual(step, &state.progress, real_part(total(step, R_DOT_R)));
    STOP_UNLESS(state, is_first || (!is_zero(rho) && is_finite(beta)), BREAKDOWN);
    state.rho = rho;
    SAVE_STATE(step, state);
    WHILE_RUNNING (state, i, n)
        p[i] = is_first ? r[i] : r[i] + multiply(beta, p[i] - multiply(state.omega, v[i]));
}

// alpha = rho / (shadow . v);  r -= alpha v
KERNEL void bicgstab_half(STEP_PARAMETERS, INPUT(v), OUTPUT(r)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const value_t shadow_dot_v = product_total(step, FIRST_DOT);
    state.alpha = divide(state.rho, shadow_dot_v);
    STOP_UNLESS(state, is_finite(shadow_dot_v), NOT_FINITE);
    STOP_UNLESS(state, is_finite(state.alpha), BREAKDOWN);
    SAVE_STATE(step, state);
    WHILE_RUNNING (state, i, n) r[i] -= multiply(state.alpha, v[i]);
}

// omega = (t . r) / (t . t);  x += alpha y + omega z;  r -= omega t. Without z, that is r.
KERNEL void bicgstab_finish(STEP_PARAMETERS, INPUT(shadow), INPUT(y), INPUT(z), INPUT(t), OUTPUT(r),
                            VECTOR(x)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const value_t t_dot_r = conjugate(product_total(step, FIRST_DOT));
    const real_t t_dot_t = real_part(product_total(step, SECOND_DOT));
    state.omega = t_dot_t == 0 ? ZERO : t_dot_r / t_dot_t; // the half step may have left r = 0
    STOP_UNLESS(state, is_finite(state.omega), NOT_FINITE);
    COUNT_ITERATION(state);
    SAVE_STATE(step, state);

    value_t r_dot_r = ZERO, shadow_dot_r = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t old_r = r[i], y_i = y[i], z_i = z ? z[i] : old_r, shadow_i = shadow[i];
        const value_t r_i = old_r - multiply(state.omega, t[i]);
        AT(x, i) += unit * multiply_add(state.alpha, y_i, multiply(state.omega, z_i));
        r[i] = r_i;
        r_dot_r = add_dot(r_i, r_i, r_dot_r);
        shadow_dot_r = add_dot(shadow_i, r_i, shadow_dot_r);
    }
    store_sum(step, R_DOT_R, r_dot_r);
    store_sum(step, SHADOW_DOT_R, shadow_dot_r);
}
)CL"};
}
