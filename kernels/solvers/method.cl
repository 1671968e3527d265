#pragma once
#include "../opencl/reciprocal.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file method{
.needs = {reciprocal},
.constants = "HISTORY NORM_WEIGHTS STATE_BYTES",
.text = R"CL(
#line 9 "kernels/solvers/method.cl"
// What the steps of the iterative methods share. Their scalars stay on the device.
//
// A step first totals the partial sums that earlier kernels left, and works out its coefficients.
// Each work-group does that for itself. The solver state is double-buffered: a step reads one copy
// and writes the other, so the groups need no order. A method's state_t starts with a progress_t,
// and is all zero at the start of a cycle.

// The channels of `sums`. A product with A leaves its two inner products in the first two.
enum { FIRST_DOT, SECOND_DOT, R_DOT_R, OWN_CHANNELS };
enum { RUNNING, SMALL_ENOUGH, BREAKDOWN, NOT_FINITE, STALLED, CROWDED_OUT };

typedef struct {
    ulong iterations;
    uint stop, spare; // a compiler would copy padding through scratch memory
} progress_t;

// The host's solver_state.
typedef struct {
    float log2_residuals[HISTORY];
    uint4 copies[2][16]; // room for two of any method's state_t
} solver_state_t;
CHECK_SIZE(solver_state_t, STATE_BYTES);

// What every step is given. DECLARE_STEP makes it from the kernel's STEP_PARAMETERS.
typedef struct {
    sub_group_t sg;
    global solver_state_t* solver_state;
    uint current; // which copy of the state to read
    global value_t* sums;
    uint partials, product_partials; // how many partial sums a channel holds, and the product's
    real_t goal;                     // the norm of r at which the cycle ends
} step_t;

// The step covers n elements. r and the directions are scaled, so x takes `unit` times each update.
#define STEP_PARAMETERS                                                                            \
    ulong n, global solver_state_t *solver_state, uint current, global value_t *sums,              \
        ulong2 partials, real_t goal, real_t unit
#define DECLARE_STEP(name)                                                                         \
    DECLARE_SUB_GROUP(sg);                                                                         \
    const step_t name = {sg, solver_state, current, sums, partials.s0, partials.s1, goal}
#define LOAD_STATE(step) (*(global const state_t*)(step).solver_state->copies[(step).current])
// Word by word, since AMD's compiler copies a whole struct through scratch memory.
#define SAVE_STATE(step, state)                                                                    \
    if (get_global_id(0) == 0) {                                                                   \
        const union {                                                                              \
            state_t whole;                                                                         \
            uint words[sizeof(state_t) / sizeof(uint)];                                            \
        } saved = {state};                                                                         \
        global uint* const copy = (global uint*)(step).solver_state->copies[1 - (step).current];   \
        UNROLLED for (uint w = 0; w < sizeof(state_t) / sizeof(uint); ++w) copy[w] =               \
            saved.words[w];                                                                        \
    }

// Once a cycle has stopped, the steps that the host has already enqueued change nothing.
#define IS_RUNNING(state) ((state).progress.stop == RUNNING)
#define WHILE_RUNNING(state, i, n) FOR_EACH (i, IS_RUNNING(state) ? (n) : 0)
#define STOP_UNLESS(state, holds, reason)                                                          \
    if (IS_RUNNING(state) && !(holds)) (state).progress.stop = reason
#define COUNT_ITERATION(state) (state).progress.iterations += IS_RUNNING(state)

// A total is had in two halves: a work-item loads its share of the partial sums, and the group
// reduces the shares. Loads do not pass a reduction's barriers, so a step that needs several totals
// loads all shares first.
INLINE value_t load_share(step_t step, uint channel) {
    return share_of(step.sg, SUM, CHANNEL(step.sums, channel), step.partials);
}
INLINE value_t product_share(step_t step, uint channel) {
    return share_of(step.sg, SUM, CHANNEL(step.sums, channel), step.product_partials);
}
INLINE real_t real_total(step_t step, value_t own_share) {
    return real_part(group_reduce(step.sg, SUM, own_share));
}
INLINE value_t total(step_t step, uint channel) {
    return group_reduce(step.sg, SUM, load_share(step, channel));
}
INLINE value_t product_total(step_t step, uint channel) {
    return group_reduce(step.sg, SUM, product_share(step, channel));
}
INLINE void store_sum(step_t step, uint channel, value_t own_sum) {
    store_partial(step.sg, SUM, own_sum, CHANNEL(step.sums, channel));
}

#define INPUT(x) global const value_t* restrict x
#define OUTPUT(x) global value_t* restrict x
// Several vectors, of which IN_BLOCK gives element i of number j.
#define BLOCK(x) global value_t *x, ulong x##_pitch
#define IN_BLOCK(x, j, i) x[(j)*x##_pitch + (i)]

// With NORM_WEIGHTS, a cycle stops by the norm of U r for a diagonal U, and the steps that sum that
// norm take U as their last parameter.
#if NORM_WEIGHTS
#define AND_WEIGHTS(u) , INPUT(u)
#define WEIGHT(u, i) real_part(u[i])
#else
#define AND_WEIGHTS(u)
#define WEIGHT(u, i) (real_t)1
#endif

// A correction d brings rounding of up to about ROUNDING |A| |d| into the residual. It is 16
// machine epsilons, which is more than what rounding makes of a zero eigenvalue in a Krylov space.
#define ROUNDING (sizeof(real_t) == 4 ? 0x1p-19f : 0x1p-48f)

INLINE value_t add_dot(value_t a, value_t b, value_t sum) {
    return multiply_add(conjugate(a), b, sum);
}

INLINE value_t add_square(value_t a, value_t sum) {
    return add_dot(a, a, sum);
}

INLINE value_t divide(value_t a, value_t b) {
    return IS_COMPLEX ? multiply(a, reciprocal(b)) : a / b;
}

INLINE bool is_finite(value_t a) {
    return isfinite(real_part(a)) && isfinite(imaginary_part(a));
}

// Records the residual that the latest iteration left, and stops the cycle if it meets the goal.
INLINE void check_residual(step_t step, progress_t* progress, real_t r_dot_r) {
    if (progress->stop != RUNNING) return;
    if (get_global_id(0) == 0)
        step.solver_state->log2_residuals[progress->iterations % HISTORY] = log2(r_dot_r) / 2;
    if (!isfinite(r_dot_r)) progress->stop = NOT_FINITE;
    if (r_dot_r <= step.goal * step.goal) progress->stop = SMALL_ENOUGH;
}

// That check as a kernel of one group, which changes the state in place. It takes r . r's channel
// in n.
KERNEL void check_convergence(STEP_PARAMETERS) {
    DECLARE_STEP(step);
    const real_t r_dot_r = real_part(total(step, n));
    if (get_global_id(0) != 0) return;
    progress_t progress = *(global progress_t*)solver_state->copies[current];
    check_residual(step, &progress, r_dot_r);
    *(global progress_t*)solver_state->copies[current] = progress;
}
)CL"};
}
