R"CL(
#line 3 "kernels/solvers/method.cl"
// What the steps of the iterative methods share. Their scalars stay on the device.
//
// A step first totals the partial sums that earlier kernels left, and works out its coefficients.
// Each group does that for itself. The state that it reads is on one side of the board, and the one
// that it writes on the other, so the groups need no order. A method's state_t starts with a
// progress_t, and is all zero at the start of a run.

// The channels of `sums`. The first two are the product's.
enum { FIRST_DOT, SECOND_DOT, R_DOT_R, OWN_CHANNELS };
enum { RUNNING, SMALL_ENOUGH, BREAKDOWN, NOT_FINITE, STALLED };
enum { HISTORY = 128 };

typedef struct {
    ulong iterations;
    uint stop;
} progress_t;

typedef struct {
    float log2_residuals[HISTORY];
    uint4 sides[2][16];
} board_t;

// `counts` says how many partial sums r's channel and the product's hold. The run is to take r's
// norm to `goal`, and `unit` takes a step back to the scale of x.
#define STEP                                                                                       \
    ulong n, global board_t *board, uint side, global value_t *sums, ulong2 counts, real_t goal,   \
        real_t unit

#define OPEN_STEP                                                                                  \
    DECLARE_TEAM(team);                                                                            \
    state_t state = *(global const state_t*)board->sides[side]
#define SAVE_STATE                                                                                 \
    if (get_global_id(0) == 0) *(global state_t*)board->sides[1 - side] = state

#define IS_RUNNING (state.progress.stop == RUNNING)
#define WHILE_RUNNING(i) FOR_EACH (i, IS_RUNNING ? n : 0)
#define STOP_UNLESS(holds, reason)                                                                 \
    if (IS_RUNNING && !(holds)) state.progress.stop = reason
#define COUNT_ITERATION state.progress.iterations += IS_RUNNING
#define WATCH(r_dot_r) watch(&state.progress, r_dot_r, goal, board)

#define TOTAL(channel) total_of(team, SUM, CHANNEL(sums, channel), counts.s0)
#define PRODUCT_TOTAL(channel) total_of(team, SUM, CHANNEL(sums, channel), counts.s1)
// Loads do not pass a total's barriers, so several totals are sooner had from shares read first.
#define SHARE(channel) share_of(team, SUM, CHANNEL(sums, channel), counts.s0)
#define PRODUCT_SHARE(channel) share_of(team, SUM, CHANNEL(sums, channel), counts.s1)
#define REAL_TOTAL_OF(share) real_part(group_reduce(team, SUM, share))
#define STORE_SUM(channel, sum) store_partial(team, SUM, sum, CHANNEL(sums, channel))

#define INPUT(x) global const value_t* restrict x
#define OUTPUT(x) global value_t* restrict x
// Several vectors, of which IN_BLOCK gives element i of number j.
#define BLOCK(x) global value_t *x, ulong x##_pitch
#define IN_BLOCK(x, j, i) x[(j)*x##_pitch + (i)]

// With NORM_WEIGHTS, a run stops by the norm of U r, and the steps that sum it end with U.
#if NORM_WEIGHTS
#define AND_WEIGHTS , INPUT(norm_weights)
#define WEIGHT(i) real_part(norm_weights[i])
#else
#define AND_WEIGHTS
#define WEIGHT(i) (real_t)1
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

// Takes note of the residual that the latest iteration left.
INLINE void watch(progress_t* progress, real_t r_dot_r, real_t goal, global board_t* board) {
    if (progress->stop != RUNNING) return;
    if (get_global_id(0) == 0)
        board->log2_residuals[progress->iterations % HISTORY] = log2(r_dot_r) / 2;
    if (!isfinite(r_dot_r)) progress->stop = NOT_FINITE;
    if (r_dot_r <= goal * goal) progress->stop = SMALL_ENOUGH;
}

// The same for a single group, in place. n is the channel.
KERNEL void watch_alone(STEP) {
    DECLARE_TEAM(team);
    const real_t r_dot_r = real_part(TOTAL(n));
    if (get_global_id(0) != 0) return;
    progress_t progress = *(global progress_t*)board->sides[side];
    watch(&progress, r_dot_r, goal, board);
    *(global progress_t*)board->sides[side] = progress;
}
)CL"
