#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file refine{
.needs = {method},
.text = R"CL(
#line 8 "kernels/solvers/refine.cl"
// The step of iterative refinement.

typedef struct {
    progress_t progress;
} state_t;

// With q = A z:  x += z;  r -= q
KERNEL void refine_step(STEP_PARAMETERS, INPUT(z), INPUT(q), OUTPUT(r), VECTOR(x)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const value_t q_dot_q = product_total(step, SECOND_DOT);
    STOP_UNLESS(state, is_finite(q_dot_q), NOT_FINITE);
    COUNT_ITERATION(state);
    SAVE_STATE(step, state);
    value_t r_dot_r = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t r_i = r[i] - q[i];
        AT(x, i) += unit * z[i];
        r[i] = r_i;
        r_dot_r = add_dot(r_i, r_i, r_dot_r);
    }
    store_sum(step, R_DOT_R, r_dot_r);
}
)CL"};
}
