R"CL(
#line 3 "kernels/solvers/refine.cl"
// The step of iterative refinement.

typedef struct {
    progress_t progress;
} state_t;

// With q = A z:  x += z;  r -= q
KERNEL void refine_step(STEP, INPUT(z), INPUT(q), OUTPUT(r), VECTOR(x)) {
    OPEN_STEP;
    const value_t q_dot_q = PRODUCT_TOTAL(SECOND_DOT);
    STOP_UNLESS(is_finite(q_dot_q), NOT_FINITE);
    COUNT_ITERATION;
    SAVE_STATE;
    value_t r_dot_r = ZERO;
    WHILE_RUNNING (i) {
        const value_t r_i = r[i] - q[i];
        AT(x, i) += unit * z[i];
        r[i] = r_i;
        r_dot_r = add_dot(r_i, r_i, r_dot_r);
    }
    STORE_SUM(R_DOT_R, r_dot_r);
}
)CL"
