#pragma once
#include "../dense/squares.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file scales{
.needs = {squares},
.text = R"CL(
#line 8 "kernels/solvers/scales.cl"
// Makes weights of the norms of an operator's rows. A weight is a positive real number, stored as a
// value_t.

// weights = 1 / norms, or `usual` for a row of zeros.
KERNEL void invert_norms(ulong n, real_t usual, global const real_t* norms,
                         global value_t* weights) {
    const real_t largest = nextafter((real_t)INFINITY, (real_t)0);
    FOR_EACH (i, n) weights[i] = from_real(fmin(norms[i] != 0 ? 1 / norms[i] : usual, largest));
}

enum { AS_THEY_ARE, INVERSES, ROOTS };

// to = max(least, f(factor from)), with the f that `how` names.
KERNEL void derive_weights(ulong n, uint how, real_t factor, real_t least,
                           global const value_t* from, global value_t* to) {
    FOR_EACH (i, n) {
        const real_t weight = factor * real_part(from[i]);
        const real_t image = how == INVERSES ? 1 / weight : how == ROOTS ? sqrt(weight) : weight;
        to[i] = from_real(fmax(least, image));
    }
}

// As sum_squares of dense/norms.cl, with three channels each for r, W r and x. x has m elements.
KERNEL void sum_residual_squares(ulong n, CONST_VECTOR(r), real_t top, real_t shift,
                                 global value_t* partials, global const value_t* weights, ulong m,
                                 CONST_VECTOR(x)) {
    DECLARE_SUB_GROUP(sg);
    real_t sums[9] = {0, 0, 0, 0, 0, 0, 0, 0, 0};
    FOR_EACH (i, n) {
        const value_t element = AT(r, i);
        add_squares(element, top, shift, sums);
        add_squares(element * real_part(weights[i]), top, shift, sums + 3);
    }
    FOR_EACH (i, m) add_squares(AT(x, i), top, shift, sums + 6);
    UNROLLED for (uint c = 0; c < 9; ++c) {
        store_partial(sg, SUM, from_real(sums[c]), CHANNEL(partials, c));
    }
}
)CL"};
}
