#pragma once
#include "../formats/row_lanes.cl"
#include "../opencl/reciprocal.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_unsymmetric_weights{
.needs = {reciprocal, row_lanes},
.text = R"CL(
#line 9 "kernels/amg/unsymmetric_weights.cl"
// The weights of smoothers for a level that is not Hermitian, or not definite. scales.cl says what
// the roots are.

// For eigenvalues off the real axis: the weights that make I - diag(weights) A least in the
// Frobenius norm (Broker and Grote, "Sparse approximate inverse smoothers for geometric and
// algebraic multigrid", 2002), but at most 3/2 over the row's sum of magnitudes.
KERNEL void weigh_unsymmetric_rows(ROWS, global const value_t* diagonal, global const real_t* roots,
                                   global value_t* weights) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        const value_t own = OWN(diagonal, row), inverse = is_zero(own) ? ZERO : reciprocal(own);
        real_t sum = 0, squares = 0;
        FOR_EACH_IN_ROW (entry, row) {
            const real_t share =
                roots[columns[entry]] == 0 ? 0 : magnitude(multiply(values[entry], inverse));
            sum += share, squares += share * share;
        }
        sum = REAL_ROW_SUM(sum), squares = REAL_ROW_SUM(squares);
        if (LEADS(row)) weights[row] = inverse / fmax(fmax(squares, sum / 1.5f), (real_t)1);
    }
}

// a(i, j) / (r(i) c(j)), where r and c are the sums of magnitudes in the rows and the columns.
KERNEL void divide_by_sums(ROWS, global const real_t* row_sums, global const real_t* column_sums) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row)
        FOR_EACH_IN_ROW (entry, row)
            if (!is_zero(values[entry]))
                values[entry] = values[entry] / row_sums[row] / column_sums[columns[entry]];
}
)CL"};
}
