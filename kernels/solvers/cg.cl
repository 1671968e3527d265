R"CL(
#line 3 "kernels/solvers/cg.cl"
// The fused step of conjugate gradients. Once the state says stop, steps change nothing.
//
// With DIAGONAL, z = d r is formed on the fly; with OWN_Z a preconditioner writes z; else z = r.
//
// Scalars stay on the device, in one buffer: the product's two channels of partial sums, then two
// sides. A step reads one side and writes the other, so its groups need no order.

enum { P_DOT_Q, Q_DOT_DQ, SIDES };
enum { R_DOT_Z, R_DOT_R, OLD_Q_DOT_P, STATE, SIDE_CHANNELS };
#define SIDE(sums, side) CHANNEL(sums, SIDES + (side)*SIDE_CHANNELS)

enum { RUNNING, SMALL_ENOUGH, BREAKDOWN, NOT_FINITE };

// All zero before the first step.
typedef struct {
    ulong iterations; // the host reads the first three
    uint stop;
    float log2_residual;
    real_t rho, curvature, beta;
} state_t;

INLINE real_t real_total(team_t team, global const value_t* sums, uint channel, uint count) {
    return real_part(total_of(team, SUM, CHANNEL(sums, channel), count));
}

// A definite matrix, positive or negative, keeps `number` on one side of zero.
INLINE uint check_sign(real_t number, real_t previous) {
    if (!isfinite(number)) return NOT_FINITE;
    return number == 0 || sign(number) * sign(previous) < 0 ? BREAKDOWN : RUNNING;
}

// alpha = (r . z) / (p . q);  x += unit alpha p;  r -= alpha q;  and unless OWN_Z, p = z + beta p.
// r and A are scaled to sizes near 1, and `unit` takes a step back to the scale of x.
//
// beta needs the new r . z before any group has it, so it is predicted:
//     (r - alpha q) . d (r - alpha q) = r . z - 2 alpha z . q + alpha^2 q . d q,
// where z . q = p . q - old beta (old q . p). The next alpha uses the real sum, so that errors do
// not build up. That makes an iteration this one pass and a product.
KERNEL void cg_step(ulong n, global value_t* sums, uint side, uint product_count, real_t goal,
                    real_t unit, global const value_t* restrict q, global const value_t* restrict d,
                    global value_t* restrict r, global value_t* restrict p,
                    global value_t* restrict x, ulong2 x_view) {
    DECLARE_TEAM(team);
    global const value_t* const old = SIDE(sums, side);
    global value_t* const next = SIDE(sums, 1 - side);
    state_t state = *(global const state_t*)CHANNEL(old, STATE);
    const uint count = get_num_groups(0);
    const real_t r_dot_r = real_total(team, old, R_DOT_R, count);
    const real_t rho = DIAGONAL || OWN_Z ? real_total(team, old, R_DOT_Z, count) : r_dot_r;
    const real_t curvature = real_total(team, sums, P_DOT_Q, product_count);
    const real_t alpha = rho / curvature;
#if !OWN_Z
    const real_t z_dot_q = curvature - state.beta * real_total(team, old, OLD_Q_DOT_P, count);
    const real_t q_dot_dq = real_total(team, sums, Q_DOT_DQ, product_count);
    state.beta = fmax(1 + (alpha * q_dot_dq - 2 * z_dot_q) / curvature, (real_t)0);
#endif

    if (state.stop == RUNNING) {
        if (get_global_id(0) == 0) state.log2_residual = log2(r_dot_r) / 2;
        state.stop = max(check_sign(rho, state.rho), check_sign(curvature, state.curvature));
        if (state.stop == RUNNING && !isfinite(alpha)) state.stop = BREAKDOWN;
        if (r_dot_r <= goal * goal) state.stop = SMALL_ENOUGH;
        if (state.stop == RUNNING) ++state.iterations;
        state.rho = rho, state.curvature = curvature;
    }
    if (get_global_id(0) == 0) *(global state_t*)CHANNEL(next, STATE) = state;

    value_t new_r_dot_r = ZERO, new_r_dot_z = ZERO, q_dot_p = ZERO;
    const ulong todo = state.stop == RUNNING ? n : 0;
    FOR_EACH (i, todo) {
        const value_t q_i = q[i], p_i = p[i], x_i = AT(x, i);
        const value_t r_i = r[i] - alpha * q_i;
        const value_t z_i = DIAGONAL ? multiply(d[i], r_i) : r_i;
        const value_t new_p = z_i + state.beta * p_i;
        AT(x, i) = x_i + unit * alpha * p_i;
        r[i] = r_i;
        if (!OWN_Z) p[i] = new_p;
        new_r_dot_r = multiply_add(conjugate(r_i), r_i, new_r_dot_r);
        new_r_dot_z = multiply_add(conjugate(r_i), z_i, new_r_dot_z);
        q_dot_p = multiply_add(conjugate(q_i), new_p, q_dot_p);
    }
    store_partial(team, SUM, new_r_dot_r, CHANNEL(next, R_DOT_R));
    if (DIAGONAL) store_partial(team, SUM, new_r_dot_z, CHANNEL(next, R_DOT_Z));
    if (!OWN_Z) store_partial(team, SUM, q_dot_p, CHANNEL(next, OLD_Q_DOT_P));
}

// For OWN_Z:  beta = (r . z) / (old r . z);  p = z + beta p
KERNEL void cg_direction(ulong n, global const value_t* sums, uint side,
                         global const value_t* restrict z, global value_t* restrict p) {
    DECLARE_TEAM(team);
    const real_t old_rho = ((global const state_t*)CHANNEL(SIDE(sums, side), STATE))->rho;
    const real_t beta = real_total(team, SIDE(sums, side), R_DOT_Z, get_num_groups(0)) / old_rho;
    FOR_EACH (i, n) p[i] = z[i] + beta * p[i];
}
)CL"
