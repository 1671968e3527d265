#pragma once
#include "cg_scalars.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cg{
.needs = {cg_scalars},
.constants = "AT_ONCE DIAGONAL SEPARATE_Z",
.text = R"CL(
#line 9 "kernels/solvers/cg.cl"
// The steps of conjugate gradients between the products with A. The product has left p . q in
// FIRST_DOT, and q . M^-1 q in SECOND_DOT if M is diagonal.
//
// With SEPARATE_Z, any preconditioner writes z between the steps. Otherwise M^-1 is the vector d
// (DIAGONAL) or the identity, and one fused step does the rest of the iteration.

// A step reads the last iteration's sums while other groups already write the next. So there are
// two banks of these channels, which take turns. The second channel has the old q times the new z
// (SEPARATE_Z), or times the next p (the fused step).
enum { OF_R_DOT_R, OF_Q_DOT_DIRECTION, OF_R_DOT_Z };

INLINE state_t next_iteration(step_t step, state_t state, uint bank) {
    const value_t of_r = load_share(step, bank + OF_R_DOT_R), of_q = product_share(step, FIRST_DOT);
    const value_t of_z = DIAGONAL || SEPARATE_Z ? load_share(step, bank + OF_R_DOT_Z) : ZERO;
    const real_t r_dot_r = real_total(step, of_r), curvature = real_total(step, of_q);
    const real_t rho = DIAGONAL || SEPARATE_Z ? real_total(step, of_z) : r_dot_r;
    state = with_alpha(step, state, r_dot_r, rho, curvature);
    COUNT_ITERATION(state);
    return state;
}

#if SEPARATE_Z

// x += alpha p;  r -= alpha q;  sums r . r
KERNEL void cg_update(STEP_PARAMETERS, uint bank, uint next_bank, INPUT(q), INPUT(p), OUTPUT(r),
                      VECTOR(x) AND_WEIGHTS(weights)) {
    DECLARE_STEP(step);
    const state_t state = next_iteration(step, LOAD_STATE(step), bank);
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
// For beta, z . q = p . q - old beta (old p . q), and by symmetry old p . q = old q . p.
KERNEL void cg_fused_step(STEP_PARAMETERS, uint bank, uint next_bank, INPUT(q), INPUT(d), INPUT(p),
                          OUTPUT(other_p), VECTOR(x) AND_WEIGHTS(weights)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const real_t old_alpha = state.alpha, old_beta = state.beta;
    const value_t of_old_q = load_share(step, bank + OF_Q_DOT_DIRECTION),
                  of_dq = product_share(step, SECOND_DOT);
    state = next_iteration(step, state, bank);
    const real_t old_q_dot_p = real_total(step, of_old_q), q_dot_dq = real_total(step, of_dq);
    state.beta = predicted_beta(state, state.curvature - old_beta * old_q_dot_p, q_dot_dq);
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
