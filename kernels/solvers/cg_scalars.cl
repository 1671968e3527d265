#pragma once
#include "method.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cg_scalars{
.needs = {method},
.text = R"CL(
#line 8 "kernels/solvers/cg_scalars.cl"
// The scalars of conjugate gradients, with q = A p and z = M^-1 r:
//     alpha = (r . z) / (p . q);  x += alpha p;  r -= alpha q;  p = z + beta p.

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

// Tests the last iteration's residual, and finds the next one's alpha = (r . z) / (p . q).
INLINE state_t with_alpha(step_t step, state_t state, real_t r_dot_r, real_t rho,
                          real_t curvature) {
    check_residual(step, &state.progress, r_dot_r);
    STOP_UNLESS(state, isfinite(rho) && isfinite(curvature), NOT_FINITE);
    STOP_UNLESS(state, keeps_sign(rho, state.rho) && keeps_sign(curvature, state.curvature),
                BREAKDOWN);
    STOP_UNLESS(state, isfinite(rho / curvature), BREAKDOWN);
    if (IS_RUNNING(state))
        state.rho = rho, state.curvature = curvature, state.alpha = rho / curvature;
    return state;
}

// beta = (next r . z) / (r . z) needs the new sum before any group has it. For M^-1 = d, a
// diagonal, it is predicted (Saad, "Practical use of polynomial preconditionings for the conjugate
// gradient method", 1985):
//     (r - alpha q) . d (r - alpha q) = r . z - 2 alpha z . q + alpha^2 q . d q.
// The next alpha uses the real sum, so that errors do not build up.
INLINE real_t predicted_beta(state_t state, real_t z_dot_q, real_t q_dot_dq) {
    // beta = 1 + (alpha q . d q - 2 z . q) / (p . q), since r . z = alpha (p . q)
    const real_t beta = 1 + (state.alpha * q_dot_dq - 2 * z_dot_q) / state.curvature;
    return unless_negligible(fmax(beta, (real_t)0));
}
)CL"};
}
