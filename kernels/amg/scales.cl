#pragma once
#include "../formats/row_lanes.cl"
#include "../opencl/reciprocal.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_scales{
.needs = {reciprocal, row_lanes},
.text = R"CL(
#line 9 "kernels/amg/scales.cl"
// What is measured of each row of a level.
//
// Its root is 1 / sqrt|a(i, i)|, or 0 if the row depends on no other, as that of a fixed unknown.
// Its reference is the size that its diagonal element would have if nothing in R A P cancelled.

// Only the finest level has `failed`, which takes the first bad row. On the others, a diagonal
// element that is mere rounding shows a null vector, and is replaced so that the row does no harm.
KERNEL void measure_rows(ROWS, real_t rounding, global uint* failed, global real_t* references,
                         global value_t* diagonal, global real_t* roots) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        value_t own = ZERO;
        real_t others = 0;
        FOR_EACH_IN_ROW (entry, row) {
            if (columns[entry] == row)
                own = values[entry];
            else
                others += magnitude(values[entry]);
        }
        own = ROW_SUM(own), others = REAL_ROW_SUM(others);
        if (!failed && magnitude(own) <= rounding * OWN(references, row)) {
            own = from_real(OWN(references, row) != 0 ? OWN(references, row) : 1), others = 0;
            FOR_EACH_IN_ROW (entry, row)
                if (columns[entry] == row) values[entry] = own;
        }
        if (LEADS(row)) {
            diagonal[row] = own;
            roots[row] = others == 0 ? 0 : rsqrt(magnitude(own));
            if (failed) references[row] = magnitude(own);
            const bool is_empty = is_zero(own) && others == 0;
            if (failed && !is_empty && !(is_usable(reciprocal(own)) && isfinite(others)))
                atomic_min(failed, (uint)row);
        }
    }
}

// On the rows of R.
KERNEL void restrict_references(ROWS, global const real_t* finer, global real_t* references) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        real_t sum = 0;
        FOR_EACH_IN_ROW (entry, row)
            sum += real_part(multiply(conjugate(values[entry]), values[entry])) *
                   finer[columns[entry]];
        sum = REAL_ROW_SUM(sum);
        if (LEADS(row)) references[row] = sum;
    }
}

// By Gershgorin's theorem, no eigenvalue of diag(weights) A is beyond 1. A row that depends on no
// other gets the eigenvalue 1/2, which every smoother's interval holds.
KERNEL void weigh_rows(ROWS, global const value_t* diagonal, global const real_t* roots,
                       global value_t* weights) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        const real_t root = OWN(roots, row);
        real_t sum = 0;
        FOR_EACH_IN_ROW (entry, row) sum += tie(values[entry], root, roots[columns[entry]]);
        sum = fmax(REAL_ROW_SUM(sum), (real_t)(root == 0 ? 2 : 1));
        if (LEADS(row))
            weights[row] = is_zero(diagonal[row]) ? ZERO : reciprocal(diagonal[row]) / sum;
    }
}

KERNEL void measure_magnitudes(ulong n, global const value_t* values, global float* scores) {
    FOR_EACH (entry, n) scores[entry] = magnitude(values[entry]);
}

KERNEL void square_each_root(ulong n, global const real_t* roots, global value_t* squares) {
    FOR_EACH (i, n) squares[i] = from_real(roots[i] * roots[i]);
}

// Three maxima: of the diagonal, of its inverse, and of the reference over it.
KERNEL void measure_range(ulong n, global const value_t* diagonal, global const real_t* references,
                          global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    real_t largest = 0, largest_inverse = 0, cancellation = 0;
    FOR_EACH (i, n) {
        const real_t size = magnitude(diagonal[i]);
        if (size == 0 || references[i] == 0) continue;
        largest = fmax(largest, size), largest_inverse = fmax(largest_inverse, 1 / size);
        cancellation = fmax(cancellation, references[i] / size);
    }
    store_partial(sg, MAXIMUM, from_real(largest), partials);
    store_partial(sg, MAXIMUM, from_real(largest_inverse), CHANNEL(partials, 1));
    store_partial(sg, MAXIMUM, from_real(cancellation), CHANNEL(partials, 2));
}

// A coupling counts only as far as it pulls the row towards the near-null vector: for the constants
// and a positive diagonal, if it is negative.
KERNEL void measure_ties(ROWS, global const real_t* roots, global const value_t* diagonal,
                         global const value_t* null, global float* ties) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        const value_t turn =
            conjugate(multiply(direction_of(OWN(diagonal, row)), direction_of(OWN(null, row))));
        FOR_EACH_IN_ROW (entry, row) {
            const index_t column = columns[entry];
            const real_t pull =
                -real_part(multiply(multiply(turn, direction_of(null[column])), values[entry]));
            ties[entry] = tie(from_real(fmax(pull, (real_t)0)), roots[row], roots[column]);
        }
    }
}
)CL"};
}
