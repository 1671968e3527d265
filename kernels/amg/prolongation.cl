#pragma once
#include "../formats/row_lanes.cl"
#include "../opencl/reciprocal.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_prolongation{
.needs = {reciprocal, row_lanes},
.text = R"CL(
#line 9 "kernels/amg/prolongation.cl"
// The matrix S = I - omega W F, for the smoothed prolongation P = S T of one near-null vector.
//
// F has A's strong entries, and the others are moved to the diagonal so that F and A agree on the
// near-null vector T `coarse`. W bounds the eigenvalues of W F by 1.

INLINE value_t null_vector_at(NAMED_CSR(t), global const value_t* coarse, index_t row) {
    const index_t entry = t_offsets[row];
    return entry == t_offsets[row + 1] ? ZERO : multiply(t_values[entry], coarse[t_columns[entry]]);
}
#define NULL_VECTOR(row) null_vector_at(t_size, t_offsets, t_columns, t_values, coarse, row)

KERNEL void fill_smoothing(ROWS, real_t omega, global const value_t* diagonal,
                           global const real_t* roots, global const index_t* places, NAMED_CSR(t),
                           global const value_t* coarse, global value_t* restrict s) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        const real_t root = OWN(roots, row);
        value_t dropped = ZERO;
        real_t kept = 0;
        FOR_EACH_IN_ROW (entry, row) {
            const index_t column = columns[entry];
            if (!IS_FLAGGED(places, entry))
                dropped = multiply_add(values[entry], NULL_VECTOR(column), dropped);
            else if (column != row)
                kept += tie(values[entry], root, roots[column]);
        }
        dropped = ROW_SUM(dropped), kept = REAL_ROW_SUM(kept);

        // In units of the row's diagonal element.
        const value_t inverse = root == 0 ? ZERO : reciprocal(OWN(diagonal, row));
        value_t own = from_real(root != 0);
        if (!is_zero(dropped) && !is_zero(NULL_VECTOR(row)))
            own += multiply(multiply(dropped, inverse), reciprocal(NULL_VECTOR(row)));
        const real_t weight = omega / fmax(magnitude(own) + kept, (real_t)1);
        FOR_EACH_IN_ROW (entry, row)
            if (IS_FLAGGED(places, entry))
                s[places[entry]] = columns[entry] == row
                                       ? from_real(1) - weight * own
                                       : -weight * multiply(values[entry], inverse);
    }
}
)CL"};
}
