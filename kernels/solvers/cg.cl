R"CL(
#line 3 "kernels/solvers/cg.cl"
// The fused steps of conjugate gradients. Scalars stay on the device, in one buffer: three channels
// of partial sums, then two copies of the state. Each step reads one copy and writes the other, so
// its groups need no order. Once the state says stop, steps change nothing.
//
// With DIAGONAL, z = d r is formed on the fly; with OWN_Z a preconditioner has written z; else z = r.

enum { P_DOT_Q, R_DOT_Z, R_DOT_R, STATES };
enum { RUNNING, SMALL_ENOUGH, BREAKDOWN, NOT_FINITE };

typedef struct {
    ulong iterations; // the host reads these three
    uint stop;
    float log2_residual;
    real_t rho, alpha, curvature;
} state_t;

#define AFTER_DIRECTION(sums) ((global state_t*)CHANNEL(sums, STATES))
#define AFTER_RESIDUAL(sums) (AFTER_DIRECTION(sums) + 1)

INLINE real_t real_total(team_t team, global const value_t* sums, uint channel, uint count) {
    return real_part(total_of(team, SUM, CHANNEL(sums, channel), count));
}

// A definite matrix, positive or negative, keeps `number` on one side of zero.
INLINE uint check_sign(real_t number, real_t previous) {
    if (!isfinite(number)) return NOT_FINITE;
    return number == 0 || sign(number) * sign(previous) < 0 ? BREAKDOWN : RUNNING;
}

// One group.  rho = r . z
KERNEL void cg_begin(global value_t* sums, uint count) {
    DECLARE_TEAM(team);
    const real_t rho = real_total(team, sums, R_DOT_Z, count);
    const state_t state = {0, check_sign(rho, 0), 0, rho, 0, 0};
    if (get_local_id(0) == 0) *AFTER_DIRECTION(sums) = state;
}

// alpha = rho / (p . q);  r -= alpha q;  the partial sums of r . r and r . z
KERNEL void cg_residual(ulong n, global value_t* sums, uint count, global const value_t* restrict q,
                        global const value_t* restrict d, global value_t* restrict r) {
    DECLARE_TEAM(team);
    state_t state = *AFTER_DIRECTION(sums);
    const real_t curvature = real_total(team, sums, P_DOT_Q, count);
    if (state.stop == RUNNING) {
        state.alpha = state.rho / curvature;
        state.stop = check_sign(curvature, state.curvature);
        if (state.stop == RUNNING && !isfinite(state.alpha)) state.stop = BREAKDOWN;
        state.curvature = curvature;
    }
    if (get_global_id(0) == 0) *AFTER_RESIDUAL(sums) = state;

    value_t r_dot_r = ZERO, r_dot_z = ZERO;
    const ulong todo = state.stop == RUNNING ? n : 0;
    FOR_EACH (i, todo) {
        const value_t scale = DIAGONAL ? d[i] : ZERO;
        const value_t updated = r[i] - state.alpha * q[i];
        r[i] = updated;
        r_dot_r = multiply_add(conjugate(updated), updated, r_dot_r);
        r_dot_z = multiply_add(conjugate(updated), multiply(scale, updated), r_dot_z);
    }
    store_partial(team, SUM, r_dot_r, CHANNEL(sums, R_DOT_R));
    if (DIAGONAL) store_partial(team, SUM, r_dot_z, CHANNEL(sums, R_DOT_Z));
}

// x += unit alpha p;  beta = (r . z) / rho;  p = z + beta p
// Updating x here, not with r, reads p once an iteration. r is kept in multiples of `unit`.
KERNEL void cg_direction(ulong n, global value_t* sums, real_t goal, real_t unit,
                         global const value_t* restrict z, global const value_t* restrict d,
                         global value_t* restrict p, global value_t* restrict x, ulong2 x_view) {
    DECLARE_TEAM(team);
    state_t state = *AFTER_RESIDUAL(sums);
    const uint count = get_num_groups(0);
    const real_t r_dot_r = real_total(team, sums, R_DOT_R, count);
    const real_t rho = DIAGONAL || OWN_Z ? real_total(team, sums, R_DOT_Z, count) : r_dot_r;
    const real_t beta = rho / state.rho;
    if (state.stop == RUNNING && !isfinite(r_dot_r)) state.stop = NOT_FINITE;
    const ulong todo = state.stop == RUNNING ? n : 0;
    if (state.stop == RUNNING) {
        ++state.iterations;
        state.stop = r_dot_r <= goal * goal ? SMALL_ENOUGH : check_sign(rho, state.rho);
        state.rho = rho;
    }
    if (get_global_id(0) == 0) {
        state.log2_residual = log2((float)r_dot_r) / 2;
        *AFTER_DIRECTION(sums) = state;
    }

    const real_t step = unit * state.alpha;
    FOR_EACH (i, todo) {
        const value_t direction = p[i];
        const value_t next = (DIAGONAL ? multiply(d[i], z[i]) : z[i]) + beta * direction;
        AT(x, i) += step * direction;
        p[i] = next;
    }
}
)CL"
