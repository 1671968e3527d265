R"CL(
#line 3 "kernels/solvers/bicgstab.cl"
// The steps of BiCGStab, with y = M^-1 p, v = A y, z = M^-1 r and t = A z.

enum { SHADOW_DOT_R = OWN_CHANNELS };

typedef struct {
    progress_t progress;
    value_t rho, alpha, omega;
} state_t;

// rho = shadow . r;  beta = (rho / old rho) (alpha / omega);  p = r + beta (p - omega v)
KERNEL void bicgstab_direction(STEP, INPUT(r), INPUT(v), OUTPUT(p)) {
    OPEN_STEP;
    const value_t rho = TOTAL(SHADOW_DOT_R);
    const value_t beta = multiply(divide(rho, state.rho), divide(state.alpha, state.omega));
    const bool is_first = state.progress.iterations == 0;
    WATCH(real_part(TOTAL(R_DOT_R)));
    STOP_UNLESS(is_first || (!is_zero(rho) && is_finite(beta)), BREAKDOWN);
    state.rho = rho;
    SAVE_STATE;
    WHILE_RUNNING (i)
        p[i] = is_first ? r[i] : r[i] + multiply(beta, p[i] - multiply(state.omega, v[i]));
}

// alpha = rho / (shadow . v);  r -= alpha v
KERNEL void bicgstab_half(STEP, INPUT(v), OUTPUT(r)) {
    OPEN_STEP;
    const value_t shadow_dot_v = PRODUCT_TOTAL(FIRST_DOT);
    state.alpha = divide(state.rho, shadow_dot_v);
    STOP_UNLESS(is_finite(shadow_dot_v), NOT_FINITE);
    STOP_UNLESS(is_finite(state.alpha), BREAKDOWN);
    SAVE_STATE;
    WHILE_RUNNING (i) r[i] -= multiply(state.alpha, v[i]);
}

// omega = (t . r) / (t . t);  x += alpha y + omega z;  r -= omega t. Without z, that is r.
KERNEL void bicgstab_finish(STEP, INPUT(shadow), INPUT(y), INPUT(z), INPUT(t), OUTPUT(r),
                            VECTOR(x)) {
    OPEN_STEP;
    const value_t t_dot_r = conjugate(PRODUCT_TOTAL(FIRST_DOT));
    const real_t t_dot_t = real_part(PRODUCT_TOTAL(SECOND_DOT));
    state.omega = t_dot_t == 0 ? ZERO : t_dot_r / t_dot_t; // the half step may have left r = 0
    STOP_UNLESS(is_finite(state.omega), NOT_FINITE);
    COUNT_ITERATION;
    SAVE_STATE;

    value_t r_dot_r = ZERO, shadow_dot_r = ZERO;
    WHILE_RUNNING (i) {
        const value_t old_r = r[i], y_i = y[i], z_i = z ? z[i] : old_r, shadow_i = shadow[i];
        const value_t r_i = old_r - multiply(state.omega, t[i]);
        AT(x, i) += unit * multiply_add(state.alpha, y_i, multiply(state.omega, z_i));
        r[i] = r_i;
        r_dot_r = add_dot(r_i, r_i, r_dot_r);
        shadow_dot_r = add_dot(shadow_i, r_i, shadow_dot_r);
    }
    STORE_SUM(R_DOT_R, r_dot_r);
    STORE_SUM(SHADOW_DOT_R, shadow_dot_r);
}
)CL"
