#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file minres{
.needs = {method},
.text = R"CL(
#line 8 "kernels/solvers/minres.cl"
// The steps of MINRES. The Lanczos vector is v / gamma, with z = M^-1 v and gamma^2 = v . z.
//
// The method minimises r in the norm that M gives. It also carries r itself along, so that it stops
// by the 2-norm as the other solvers do.
//
// Where b is out of A's reach, rounding turns a zero eigenvalue into a tiny one. Once the residual
// is least, x then grows along the null vector until rounding swamps the residual. So the method
// keeps the x for which |r| + ROUNDING |A| |x - guess| is least, and stops once that sum rises.

enum { V_DOT_Z = OWN_CHANNELS };

typedef struct {
    real_t cosine, sine;
} rotation_t;

// The norm of the correction x - guess comes from scalars alone. All is given in an orthonormal
// basis of the plane of the last two directions, with the last one along the first axis.
typedef struct {
    real_t w, old_w1, old_w2, x1, x2, x_outside;
} plane_t;

// next w = (v - near w - far old w) / pivot;  x += length next w, for a unit vector v that is
// orthogonal to all so far.
INLINE plane_t after_step(plane_t p, real_t near, real_t far, real_t by_pivot, real_t length) {
    // The new plane holds w and the part of next w across it. That part is (tilt, 1) / pivot.
    const real_t tilt = -far * p.old_w2, secant = hypot(tilt, (real_t)1);
    const real_t along = -(near * p.w + far * p.old_w1) * by_pivot, across = secant * by_pivot;
    const real_t x1 = p.x1 + length * along, x2 = p.x2 * tilt / secant + length * across;
    const real_t w = hypot(along, across), cosine = along / w, sine = across / w;
    const plane_t next = {w,
                          cosine * p.w,
                          -sine * p.w,
                          cosine * x1 + sine * x2,
                          cosine * x2 - sine * x1,
                          hypot(p.x_outside, p.x2 / secant)};
    return next;
}

INLINE real_t correction_norm(plane_t p) {
    return hypot(hypot(p.x1, p.x2), p.x_outside);
}

typedef struct {
    progress_t progress;
    real_t gamma, old_gamma, delta, eta;
    rotation_t last, before_last;
    plane_t plane;
    real_t a_norm, best_eta, best_correction;
    // Whether the best x so far is an earlier one, in best_x.
    uint is_past_best;
} state_t;

// gamma = eta = sqrt(v . z), with no rotations yet.
KERNEL void minres_begin(STEP_PARAMETERS) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const real_t v_dot_z = real_part(total(step, V_DOT_Z));
    check_residual(step, &state.progress, real_part(total(step, R_DOT_R)));
    STOP_UNLESS(state, isfinite(v_dot_z), NOT_FINITE);
    STOP_UNLESS(state, v_dot_z > 0, BREAKDOWN);
    state.best_eta = state.eta = state.gamma = state.old_gamma = sqrt(v_dot_z);
    state.last.cosine = state.before_last.cosine = 1;
    SAVE_STATE(step, state);
}

// With q = A z:  next v = (q - delta v) / gamma - (gamma / old gamma) old v
KERNEL void minres_lanczos(STEP_PARAMETERS, INPUT(q), INPUT(v), OUTPUT(other_v)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    state.delta = real_part(product_total(step, FIRST_DOT)) / state.gamma / state.gamma;
    check_residual(step, &state.progress, real_part(total(step, R_DOT_R)));
    STOP_UNLESS(state, state.gamma != 0, BREAKDOWN);
    SAVE_STATE(step, state);
    const real_t by_gamma = 1 / state.gamma, back = state.gamma / state.old_gamma;
    value_t v_dot_v = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t next = (q[i] - state.delta * v[i]) * by_gamma - back * other_v[i];
        other_v[i] = next;
        v_dot_v = add_dot(next, next, v_dot_v);
    }
    store_sum(step, V_DOT_Z, v_dot_v);
}

// Rotates the tridiagonal matrix's new column to (far, near, pivot), and takes the step:
//     next w = (z / gamma - near w - far old w) / pivot;  x += cosine eta next w
KERNEL void minres_update(STEP_PARAMETERS, INPUT(z), INPUT(next_v), INPUT(w), OUTPUT(other_w),
                          OUTPUT(r), VECTOR(x), OUTPUT(best_x) AND_WEIGHTS(weights)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    const real_t v_dot_z = real_part(total(step, V_DOT_Z)), next_gamma = sqrt(v_dot_z);
    const real_t turned = state.before_last.cosine * state.gamma;
    const real_t far = state.before_last.sine * state.gamma;
    const real_t near = state.last.sine * state.delta + state.last.cosine * turned;
    const real_t diagonal = state.last.cosine * state.delta - state.last.sine * turned;
    const real_t pivot = hypot(diagonal, next_gamma), by_pivot = 1 / pivot;
    const rotation_t now = {diagonal / pivot, next_gamma / pivot};
    const real_t length = now.cosine * state.eta, by_gamma = 1 / state.gamma;
    STOP_UNLESS(state, isfinite(v_dot_z) && isfinite(state.delta), NOT_FINITE);
    STOP_UNLESS(state, isfinite(by_pivot) && v_dot_z >= 0, BREAKDOWN);

    const plane_t plane = after_step(state.plane, near, far, by_pivot, length);
    state.a_norm = fmax(state.a_norm, hypot(state.delta, next_gamma));
    const real_t eta = fabs(now.sine * state.eta), correction = correction_norm(plane);
    const real_t bound = eta + ROUNDING * state.a_norm * correction;
    const real_t best_bound = state.best_eta + ROUNDING * state.a_norm * state.best_correction;
    STOP_UNLESS(state, bound <= 1.01f * best_bound, STALLED);
    const bool leaves_best = bound > best_bound && !state.is_past_best;
    if (IS_RUNNING(state)) state.plane = plane, state.is_past_best = bound > best_bound;
    if (IS_RUNNING(state) && !state.is_past_best)
        state.best_eta = eta, state.best_correction = correction;
    COUNT_ITERATION(state);
    state.old_gamma = state.gamma, state.gamma = next_gamma, state.eta *= -now.sine;
    state.before_last = state.last, state.last = now;
    SAVE_STATE(step, state);

    value_t r_dot_r = ZERO;
    WHILE_RUNNING (state, i, n) {
        const value_t next_w = (z[i] * by_gamma - near * w[i] - far * other_w[i]) * by_pivot;
        const value_t r_i = now.sine * now.sine * r[i] - length * by_pivot * next_v[i];
        if (leaves_best) best_x[i] = AT(x, i);
        AT(x, i) += unit * (length * next_w);
        other_w[i] = next_w, r[i] = r_i;
        r_dot_r = add_square(WEIGHT(weights, i) * r_i, r_dot_r);
    }
    store_sum(step, R_DOT_R, r_dot_r);
}

// x = best_x, if x has since grown for nothing.
KERNEL void minres_go_back(STEP_PARAMETERS, INPUT(best_x), VECTOR(x)) {
    const state_t state = *(global const state_t*)solver_state->copies[current];
    const bool has_grown = correction_norm(state.plane) > 2 * state.best_correction;
    FOR_EACH (i, state.is_past_best && has_grown ? n : 0) AT(x, i) = best_x[i];
}
)CL"};
}
