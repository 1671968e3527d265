R"CL(
#line 3 "kernels/solvers/cg.cl"
// The steps of conjugate gradients.
//
// With DIAGONAL, z = d r is formed on the fly; with OWN_Z a preconditioner writes z; else z = r.
// The sums lie in two banks of channels, which take turns.

enum { OF_R_DOT_R, OF_R_DOT_Z, OF_Q_DOT_DIRECTION };

typedef struct {
    progress_t progress;
    real_t rho, curvature, alpha, beta;
} state_t;

// A definite matrix, positive or negative, keeps `number` on one side of zero.
INLINE bool keeps_sign(real_t number, real_t previous) {
    return number != 0 && sign(number) * sign(previous) >= 0;
}

// One step can lower r . z by far more than the precision, as when it solves the penalty rows. beta
// is then mere rounding, and so much of the old p would outweigh the new z. So CG starts afresh.
INLINE real_t unless_negligible(real_t beta) {
    return fabs(beta) < sqrt(ROUNDING) / 16 ? 0 : beta;
}

// alpha = (r . z) / (p . q)
INLINE state_t with_length(state_t state, STEP, team_t team, uint bank) {
    const value_t of_r = SHARE(bank + OF_R_DOT_R), of_q = PRODUCT_SHARE(FIRST_DOT);
    const value_t of_z = DIAGONAL || OWN_Z ? SHARE(bank + OF_R_DOT_Z) : ZERO;
    const real_t r_dot_r = REAL_TOTAL_OF(of_r), curvature = REAL_TOTAL_OF(of_q);
    const real_t rho = DIAGONAL || OWN_Z ? REAL_TOTAL_OF(of_z) : r_dot_r;
    WATCH(r_dot_r);
    STOP_UNLESS(isfinite(rho) && isfinite(curvature), NOT_FINITE);
    STOP_UNLESS(keeps_sign(rho, state.rho) && keeps_sign(curvature, state.curvature), BREAKDOWN);
    STOP_UNLESS(isfinite(rho / curvature), BREAKDOWN);
    COUNT_ITERATION;
    if (IS_RUNNING) state.rho = rho, state.curvature = curvature, state.alpha = rho / curvature;
    return state;
}
#define FIND_LENGTH(bank)                                                                          \
    state = with_length(state, n, board, side, sums, counts, goal, unit, team, bank)

#if OWN_Z

// x += alpha p;  r -= alpha q
KERNEL void cg_descend(STEP, uint bank, uint next, INPUT(q), INPUT(p), OUTPUT(r),
                       VECTOR(x) AND_WEIGHTS) {
    OPEN_STEP;
    FIND_LENGTH(bank);
    SAVE_STATE;
    value_t r_dot_r = ZERO;
    WHILE_RUNNING (i) {
        const value_t r_i = r[i] - state.alpha * q[i];
        AT(x, i) += unit * state.alpha * p[i];
        r[i] = r_i;
        r_dot_r = add_square(WEIGHT(i) * r_i, r_dot_r);
    }
    STORE_SUM(next + OF_R_DOT_R, r_dot_r);
}

KERNEL void cg_measure(STEP, uint bank, INPUT(r), INPUT(q), INPUT(z)) {
    OPEN_STEP;
    SAVE_STATE;
    value_t r_dot_z = ZERO, q_dot_z = ZERO;
    WHILE_RUNNING (i)
        r_dot_z = add_dot(r[i], z[i], r_dot_z), q_dot_z = add_dot(q[i], z[i], q_dot_z);
    STORE_SUM(bank + OF_R_DOT_Z, r_dot_z);
    STORE_SUM(bank + OF_Q_DOT_DIRECTION, q_dot_z);
}

// p = z + beta p, with the beta that makes it conjugate to the old p even if M has changed.
KERNEL void cg_direction(STEP, uint bank, INPUT(z), OUTPUT(p)) {
    OPEN_STEP;
    const real_t beta =
        unless_negligible(-real_part(TOTAL(bank + OF_Q_DOT_DIRECTION)) / state.curvature);
    SAVE_STATE;
    WHILE_RUNNING (i) p[i] = z[i] + beta * p[i];
}

#else

typedef struct {
    value_t q, p, old_p, x;
    real_t d, weight;
} element_t;

// x += alpha p;  r -= alpha q;  next p = z + beta p. An iteration is this one pass and a product.
//
// The last two directions are kept in place of r, since z = p - old beta old p. With both at hand,
// x takes two steps in every other iteration.
//
// beta needs the new r . z before any group has it, so it is predicted:
//     (r - alpha q) . d (r - alpha q) = r . z - 2 alpha z . q + alpha^2 q . d q,
// where z . q = p . q - old beta (old q . p). The next alpha uses the real sum, so that errors do
// not build up.
KERNEL void cg_step(STEP, uint bank, uint next, INPUT(q), INPUT(d), INPUT(p), OUTPUT(other_p),
                    VECTOR(x) AND_WEIGHTS) {
    OPEN_STEP;
    const real_t old_alpha = state.alpha, old_beta = state.beta;
    const value_t of_turn = SHARE(bank + OF_Q_DOT_DIRECTION), of_dq = PRODUCT_SHARE(SECOND_DOT);
    FIND_LENGTH(bank);
    const real_t q_dot_turn = old_beta * REAL_TOTAL_OF(of_turn), q_dot_dq = REAL_TOTAL_OF(of_dq);
    const real_t z_dot_q = state.curvature - q_dot_turn;
    const real_t predicted = 1 + (state.alpha * q_dot_dq - 2 * z_dot_q) / state.curvature;
    state.beta = unless_negligible(fmax(predicted, (real_t)0));
    SAVE_STATE;

    const bool moves_x = state.progress.iterations % 2 == 0;
    const ulong turns = (n + AT_ONCE * GROUP_SIZE - 1) / (AT_ONCE * GROUP_SIZE) * GROUP_SIZE;
    value_t r_dot_r = ZERO, r_dot_z = ZERO, q_dot_p = ZERO;
    FOR_EACH (turn, IS_RUNNING ? turns : 0) {
        // Backwards, because the end of q is still in the cache.
        const ulong slot = GROUP_SIZE == 1 ? turn : turns - 1 - turn;
        const ulong first = slot + slot / GROUP_SIZE * (AT_ONCE - 1) * GROUP_SIZE;
        element_t all[AT_ONCE];
        UNROLLED for (uint j = 0; j < AT_ONCE; ++j) {
            const ulong i = first + j * GROUP_SIZE;
            if (i >= n) continue;
            const element_t e = {q[i],
                                 p[i],
                                 other_p[i],
                                 moves_x ? AT(x, i) : ZERO,
                                 DIAGONAL ? real_part(d[i]) : 1,
                                 WEIGHT(i)};
            all[j] = e;
        }
        UNROLLED for (uint j = 0; j < AT_ONCE; ++j) {
            const ulong i = first + j * GROUP_SIZE;
            if (i >= n) continue;
            const element_t e = all[j];
            const value_t z = e.p - old_beta * e.old_p - state.alpha * (e.d * e.q);
            const value_t r = z / e.d, next_p = z + state.beta * e.p;
            if (moves_x) AT(x, i) = e.x + (unit * old_alpha * e.old_p + unit * state.alpha * e.p);
            other_p[i] = next_p;
            r_dot_r = add_square(e.weight * r, r_dot_r);
            r_dot_z = add_dot(r, z, r_dot_z);
            q_dot_p = add_dot(e.q, next_p, q_dot_p);
        }
    }
    STORE_SUM(next + OF_R_DOT_R, r_dot_r);
    if (DIAGONAL) STORE_SUM(next + OF_R_DOT_Z, r_dot_z);
    STORE_SUM(next + OF_Q_DOT_DIRECTION, q_dot_p);
}

// The step that x still lacks after an odd number.
KERNEL void cg_catch_up(STEP, INPUT(p), VECTOR(x)) {
    const real_t alpha = ((global const state_t*)board->sides[side])->alpha;
    FOR_EACH (i, n) AT(x, i) += unit * alpha * p[i];
}

#endif
)CL"
