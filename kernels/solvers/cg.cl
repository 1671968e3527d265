R"CL(
#line 3 "kernels/solvers/cg.cl"
// The steps of conjugate gradients.
//
// With DIAGONAL, z = d r is formed on the fly; with OWN_Z a preconditioner writes z; else z = r.
// The sums lie in two banks of channels, which take turns.

enum { OF_R_DOT_R, OF_R_DOT_Z, OF_Q_DOT_DIRECTION };

typedef struct {
    progress_t progress;
    real_t rho, curvature, beta;
} state_t;

// A definite matrix, positive or negative, keeps `number` on one side of zero.
INLINE bool keeps_sign(real_t number, real_t previous) {
    return number != 0 && sign(number) * sign(previous) >= 0;
}

// alpha = (r . z) / (p . q);  x += alpha p;  r -= alpha q;  and unless OWN_Z, p = z + beta p.
//
// beta needs the new r . z before any group has it, so it is predicted:
//     (r - alpha q) . d (r - alpha q) = r . z - 2 alpha z . q + alpha^2 q . d q,
// where z . q = p . q - old beta (old q . p). The next alpha uses the real sum, so that errors do
// not build up. That makes an iteration this one pass and a product.
KERNEL void cg_step(STEP, uint old, uint next, INPUT(q), INPUT(d), OUTPUT(r), OUTPUT(p), VECTOR(x)) {
    OPEN_STEP;
    const real_t r_dot_r = real_part(TOTAL(old + OF_R_DOT_R));
    const real_t rho = DIAGONAL || OWN_Z ? real_part(TOTAL(old + OF_R_DOT_Z)) : r_dot_r;
    const real_t curvature = real_part(PRODUCT_TOTAL(FIRST_DOT));
    const real_t alpha = rho / curvature;
#if !OWN_Z
    const real_t z_dot_q = curvature - state.beta * real_part(TOTAL(old + OF_Q_DOT_DIRECTION));
    const real_t q_dot_dq = real_part(PRODUCT_TOTAL(SECOND_DOT));
    state.beta = fmax(1 + (alpha * q_dot_dq - 2 * z_dot_q) / curvature, (real_t)0);
#endif
    WATCH(r_dot_r);
    STOP_UNLESS(isfinite(rho) && isfinite(curvature), NOT_FINITE);
    STOP_UNLESS(keeps_sign(rho, state.rho) && keeps_sign(curvature, state.curvature), BREAKDOWN);
    STOP_UNLESS(isfinite(alpha), BREAKDOWN);
    COUNT_ITERATION;
    state.rho = rho, state.curvature = curvature;
    SAVE_STATE;

    value_t new_r_dot_r = ZERO, new_r_dot_z = ZERO, q_dot_p = ZERO;
    WHILE_RUNNING (i) {
        const value_t q_i = q[i], p_i = p[i], x_i = AT(x, i);
        const value_t r_i = r[i] - alpha * q_i;
        const value_t z_i = DIAGONAL ? multiply(d[i], r_i) : r_i;
        const value_t new_p = z_i + state.beta * p_i;
        AT(x, i) = x_i + unit * alpha * p_i;
        r[i] = r_i;
        if (!OWN_Z) p[i] = new_p;
        new_r_dot_r = add_dot(r_i, r_i, new_r_dot_r);
        new_r_dot_z = add_dot(r_i, z_i, new_r_dot_z);
        q_dot_p = add_dot(q_i, new_p, q_dot_p);
    }
    STORE_SUM(next + OF_R_DOT_R, new_r_dot_r);
    if (DIAGONAL) STORE_SUM(next + OF_R_DOT_Z, new_r_dot_z);
    if (!OWN_Z) STORE_SUM(next + OF_Q_DOT_DIRECTION, q_dot_p);
}

#if OWN_Z
KERNEL void cg_measure(STEP, uint bank, INPUT(r), INPUT(q), INPUT(z)) {
    OPEN_STEP;
    SAVE_STATE;
    value_t r_dot_z = ZERO, q_dot_z = ZERO;
    WHILE_RUNNING (i) r_dot_z = add_dot(r[i], z[i], r_dot_z), q_dot_z = add_dot(q[i], z[i], q_dot_z);
    STORE_SUM(bank + OF_R_DOT_Z, r_dot_z);
    STORE_SUM(bank + OF_Q_DOT_DIRECTION, q_dot_z);
}

// p = z + beta p, with the beta that makes it conjugate to the old p even if M has changed.
KERNEL void cg_direction(STEP, uint bank, INPUT(z), OUTPUT(p)) {
    OPEN_STEP;
    const real_t beta = -real_part(TOTAL(bank + OF_Q_DOT_DIRECTION)) / state.curvature;
    SAVE_STATE;
    WHILE_RUNNING (i) p[i] = z[i] + beta * p[i];
}
#endif
)CL"
