#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cg{
.needs = {method},
.constants = "AT_ONCE DIAGONAL SEPARATE_Z",
.text = R"CL(
#line 9 "kernels/solvers/cg.cl"
// The steps of conjugate gradients, with q = A p and z = M^-1 r:
//     alpha = (r . z) / (p . q);  x += alpha p;  r -= alpha q;  p = z + beta p.
// The product with A has left p . q in FIRST_DOT, and q . M^-1 q in SECOND_DOT if M is diagonal.
//
// With SEPARATE_Z, any preconditioner writes z between the steps. Otherwise M^-1 is the vector d
// (DIAGONAL) or the identity, and one fused step does the rest of the iteration.

// A step reads the last iteration's sums while other groups already write the next. So there are
// two banks of these channels, which take turns. The second channel has the old q times the new z
// (SEPARATE_Z), or times the next p (the fused step).
enum { OF_R_DOT_R, OF_Q_DOT_DIRECTION, OF_R_DOT_Z };

typedef struct {
    progress_t progress;
    real_t rho, curvature; // r . z and p . q
    real_t alpha, beta;
} state_t;

// A definite matrix, positive or negative, keeps `number` on one side of zero.
INLINE bool keeps_sign(real_t number, real_t previous) {
    return number != 0 && sign(number) * sign(previous) >= 0;
}

// One step can lower r . z by far more than the precision, as when it solves rows with a huge
// diagonal (boundary conditions by penalty). beta is then mere rounding, and so much of the old p
// would outweigh the new z. So below about the root of the unit roundoff, CG starts afresh: p = z.
#define LEAST_BETA (sqrt(ROUNDING) / 16)

INLINE real_t unless_negligible(real_t beta) {
    return fabs(beta) < LEAST_BETA ? 0 : beta;
}

// Tests the last iteration's residual, and starts this one with alpha = (r . z) / (p . q).
INLINE state_t with_alpha(step_t step, state_t state, uint bank) {
    const value_t of_r = load_share(step, bank + OF_R_DOT_R), of_q = product_share(step, FIRST_DOT);
    const value_t of_z = DIAGONAL || SEPARATE_Z ? load_share(step, bank + OF_R_DOT_Z) : ZERO;
    const real_t r_dot_r = real_total(step, of_r), curvature = real_total(step, of_q);
    const real_t rho = DIAGONAL || SEPARATE_Z ? real_total(step, of_z) : r_dot_r;
    check_residual(step, &state.progress, r_dot_r);
    STOP_UNLESS(state, isfinite(rho) && isfinite(curvature), NOT_FINITE);
    STOP_UNLESS(state, keeps_sign(rho, state.rho) && keeps_sign(curvature, state.curvature),
                BREAKDOWN);
    STOP_UNLESS(state, isfinite(rho / curvature), BREAKDOWN);
    COUNT_ITERATION(state);
    if (IS_RUNNING(state))
        state.rho = rho, state.curvature = curvature, state.alpha = rho / curvature;
    return state;
}

#if SEPARATE_Z

// x += alpha p;  r -= alpha q;  sums r . r
KERNEL void cg_update(STEP_PARAMETERS, uint bank, uint next_bank, INPUT(q), INPUT(p), OUTPUT(r),
                      VECTOR(x) AND_WEIGHTS(weights)) {
    DECLARE_STEP(step);
    const state_t state = with_alpha(step, LOAD_STATE(step), bank);
    SAVE_STATE(step, state);
    value_t r_dot_r = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t r_i = r[i] - state.alpha * q[i];
        AT(x, i) += unit * state.alpha * p[i];
        r[i] = r_i;
        r_dot_r = add_square(WEIGHT(weights, i) * r_i, r_dot_r);
    }
    store_sum(step, next_bank + OF_R_DOT_R, r_dot_r);
}

// Sums r . z and q . z, for the new r and z and the old q.
KERNEL void cg_dots(STEP_PARAMETERS, uint bank, INPUT(r), INPUT(q), INPUT(z)) {
    DECLARE_STEP(step);
    const state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    value_t r_dot_z = ZERO, q_dot_z = ZERO;
    WHILE_RUNNING (state, i, n)
        r_dot_z = add_dot(r[i], z[i], r_dot_z), q_dot_z = add_dot(q[i], z[i], q_dot_z);
    store_sum(step, bank + OF_R_DOT_Z, r_dot_z);
    store_sum(step, bank + OF_Q_DOT_DIRECTION, q_dot_z);
}

// beta = -(q . z) / (p . q);  p = z + beta p
//
// This beta makes p conjugate to the old p even if M has changed (Notay, "Flexible conjugate
// gradients", 2000). For a fixed M it equals the usual (r . z) / (old r . z).
KERNEL void cg_direction(STEP_PARAMETERS, uint bank, INPUT(z), OUTPUT(p)) {
    DECLARE_STEP(step);
    const state_t state = LOAD_STATE(step);
    const real_t q_dot_z = real_part(total(step, bank + OF_Q_DOT_DIRECTION));
    const real_t beta = unless_negligible(-q_dot_z / state.curvature);
    SAVE_STATE(step, state);
    WHILE_RUNNING (state, i, n) p[i] = z[i] + beta * p[i];
}

#else

typedef struct {
    value_t q, p, old_p, x;
    real_t d, weight;
} element_t;

// x += alpha p;  z -= alpha d q;  next p = z + beta p;  sums r . r, r . z and q . next p
//
// An iteration is a product and this one pass, which moves five vectors on average: q, p, the old
// p, the next p, and x both ways every other time. d and the weights add one each.
//
// Neither r nor z is stored. z = p - old beta old p follows from the last two directions, and
// r = z / d. `other_p` holds the old p, and gets the next.
//
// With both directions at hand, x takes two updates in every other iteration.
//
// beta = (next r . z) / (r . z) needs the new sum before any group has it, so that is predicted
// (Saad, "Practical use of polynomial preconditionings for the conjugate gradient method", 1985):
//     (r - alpha q) . d (r - alpha q) = r . z - 2 alpha z . q + alpha^2 q . d q,
//     z . q = p . q - old beta (old p . q),  and by symmetry old p . q = old q . p.
// The next alpha uses the real sum, so that errors do not build up.
KERNEL void cg_fused_step(STEP_PARAMETERS, uint bank, uint next_bank, INPUT(q), INPUT(d), INPUT(p),
                          OUTPUT(other_p), VECTOR(x) AND_WEIGHTS(weights)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const real_t old_alpha = state.alpha, old_beta = state.beta;
    const value_t of_old_q = load_share(step, bank + OF_Q_DOT_DIRECTION),
                  of_dq = product_share(step, SECOND_DOT);
    state = with_alpha(step, state, bank);
    const real_t old_q_dot_p = real_total(step, of_old_q), q_dot_dq = real_total(step, of_dq);
    const real_t z_dot_q = state.curvature - old_beta * old_q_dot_p;
    // beta = 1 + (alpha q . d q - 2 z . q) / (p . q), since r . z = alpha (p . q)
    const real_t predicted = 1 + (state.alpha * q_dot_dq - 2 * z_dot_q) / state.curvature;
    state.beta = unless_negligible(fmax(predicted, (real_t)0));
    SAVE_STATE(step, state);

    // A group takes tiles of AT_ONCE * GROUP_SIZE elements, and a work-item has a slot in each.
    const bool moves_x = state.progress.iterations % 2 == 0;
    const ulong slots = (n + AT_ONCE * GROUP_SIZE - 1) / (AT_ONCE * GROUP_SIZE) * GROUP_SIZE;
    value_t r_dot_r = ZERO, r_dot_z = ZERO, q_dot_p = ZERO;
    WHILE_RUNNING (state, k, slots) {
        // Backwards, because the end of q is still in the cache.
        const ulong slot = GROUP_SIZE == 1 ? k : slots - 1 - k;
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
                                 WEIGHT(weights, i)};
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
    store_sum(step, next_bank + OF_R_DOT_R, r_dot_r);
    if (DIAGONAL) store_sum(step, next_bank + OF_R_DOT_Z, r_dot_z);
    store_sum(step, next_bank + OF_Q_DOT_DIRECTION, q_dot_p);
}

// x += alpha p, the update that x still lacks after an odd number of iterations.
KERNEL void cg_last_update(STEP_PARAMETERS, INPUT(p), VECTOR(x)) {
    const real_t alpha = ((global const state_t*)solver_state->copies[current])->alpha;
    FOR_EACH (i, n) AT(x, i) += unit * alpha * p[i];
}

#endif
)CL"};
}
