R"CL(
#line 3 "kernels/solvers/minres.cl"
// The steps of MINRES. The Lanczos vector is v / gamma, with z = M^-1 v and gamma^2 = v . z.
//
// The method minimises r in the norm that M gives. It also carries r itself along, so that it stops
// by the 2-norm as the other solvers do.

enum { V_DOT_Z = OWN_CHANNELS };

typedef struct {
    real_t cosine, sine;
} rotation_t;

typedef struct {
    progress_t progress;
    real_t gamma, old_gamma, delta, eta;
    rotation_t last, before_last;
} state_t;

KERNEL void minres_begin(STEP) {
    OPEN_STEP;
    const real_t v_dot_z = real_part(TOTAL(V_DOT_Z));
    WATCH(real_part(TOTAL(R_DOT_R)));
    STOP_UNLESS(isfinite(v_dot_z), NOT_FINITE);
    STOP_UNLESS(v_dot_z > 0, BREAKDOWN);
    state.eta = state.gamma = state.old_gamma = sqrt(v_dot_z);
    state.last.cosine = state.before_last.cosine = 1;
    SAVE_STATE;
}

// With q = A z:  next v = (q - delta v) / gamma - (gamma / old gamma) old v
KERNEL void minres_lanczos(STEP, INPUT(q), INPUT(v), OUTPUT(other_v)) {
    OPEN_STEP;
    state.delta = real_part(PRODUCT_TOTAL(FIRST_DOT)) / state.gamma / state.gamma;
    WATCH(real_part(TOTAL(R_DOT_R)));
    STOP_UNLESS(state.gamma != 0, BREAKDOWN);
    SAVE_STATE;
    const real_t by_gamma = 1 / state.gamma, back = state.gamma / state.old_gamma;
    value_t v_dot_v = ZERO;
    WHILE_RUNNING (i) {
        const value_t next = (q[i] - state.delta * v[i]) * by_gamma - back * other_v[i];
        other_v[i] = next;
        v_dot_v = add_dot(next, next, v_dot_v);
    }
    STORE_SUM(V_DOT_Z, v_dot_v);
}

// Rotates the tridiagonal matrix's new column to (far, near, pivot), and takes the step:
//     next w = (z / gamma - near w - far old w) / pivot;  x += cosine eta next w
KERNEL void minres_update(STEP, INPUT(z), INPUT(next_v), INPUT(w), OUTPUT(other_w), OUTPUT(r),
                          VECTOR(x)) {
    OPEN_STEP;
    const real_t v_dot_z = real_part(TOTAL(V_DOT_Z)), next_gamma = sqrt(v_dot_z);
    const real_t turned = state.before_last.cosine * state.gamma;
    const real_t far = state.before_last.sine * state.gamma;
    const real_t near = state.last.sine * state.delta + state.last.cosine * turned;
    const real_t diagonal = state.last.cosine * state.delta - state.last.sine * turned;
    const real_t pivot = hypot(diagonal, next_gamma), by_pivot = 1 / pivot;
    const rotation_t now = {diagonal / pivot, next_gamma / pivot};
    const real_t length = now.cosine * state.eta, by_gamma = 1 / state.gamma;
    STOP_UNLESS(isfinite(v_dot_z) && isfinite(state.delta), NOT_FINITE);
    STOP_UNLESS(isfinite(by_pivot) && v_dot_z >= 0, BREAKDOWN);
    COUNT_ITERATION;
    state.old_gamma = state.gamma, state.gamma = next_gamma, state.eta *= -now.sine;
    state.before_last = state.last, state.last = now;
    SAVE_STATE;

    value_t r_dot_r = ZERO;
    WHILE_RUNNING (i) {
        const value_t next_w = (z[i] * by_gamma - near * w[i] - far * other_w[i]) * by_pivot;
        const value_t r_i = now.sine * now.sine * r[i] - length * by_pivot * next_v[i];
        AT(x, i) += unit * (length * next_w);
        other_w[i] = next_w, r[i] = r_i;
        r_dot_r = add_dot(r_i, r_i, r_dot_r);
    }
    STORE_SUM(R_DOT_R, r_dot_r);
}
)CL"
