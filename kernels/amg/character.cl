#pragma once
#include "../formats/row_lanes.cl"
#include "../opencl/reciprocal.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_character{
.needs = {reciprocal, row_lanes},
.text = R"CL(
#line 9 "kernels/amg/character.cl"
// Sums over a matrix, by which multigrid chooses its parts. Rows that depend on no other are left
// out, and so are their columns: they are boundary values, whatever their sign and symmetry.

// The channels, as in the host's character.
enum {
    PULL,
    PUSH,
    SQUARED_PUSH,
    SKEW,
    POSITIVE,
    NEGATIVE,
    PUSH_IN_MISFITS,
    OUTWEIGHED,
    COLUMN_MISFIT,
    MISFIT,
    CHANNELS = MISFIT + 3
};

// `own` has the first of the rows that count, and their number.
KERNEL void sum_character(ROWS, ulong2 own, global const value_t* diagonal,
                          global const real_t* roots, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    real_t totals[CHANNELS];
    UNROLLED for (uint k = 0; k < CHANNELS; ++k) totals[k] = 0;
    FOR_EACH_ROW (row) {
        const real_t root = row - own.s0 < own.s1 ? roots[row] : 0;
        const value_t turn = conjugate(direction_of(OWN(diagonal, row)));
        real_t push = 0;
        // A^T 1 and |A^T| 1; then A v and |A| |v|, for v = 1, the roots, and their squares.
        value_t sums[4] = {ZERO, ZERO, ZERO, ZERO};
        real_t sizes[4] = {0, 0, 0, 0};
        FOR_EACH_IN_ROW (entry, row) {
            const index_t column = columns[entry], end = row_offsets[column + 1];
            const real_t other_root = roots[column];
            if (root == 0 || other_root == 0) continue;
            const index_t place = first_not_below(columns, row_offsets[column], end, row);
            const value_t mirror = place != end && columns[place] == row ? values[place] : ZERO;
            totals[SKEW] += tie(values[entry] - conjugate(mirror), root, other_root);
            sums[0] += mirror * (root * root), sizes[0] += magnitude(mirror) * (root * root);

            value_t term = multiply(turn, values[entry]) * (root * root);
            const real_t ratio = other_root / root, along = real_part(term) * ratio;
            if (column != row && along < 0) totals[PULL] -= along;
            if (column != row && along > 0) push += along, totals[SQUARED_PUSH] += along * along;
            UNROLLED for (uint k = 1; k < 4; ++k) {
                sums[k] += term, sizes[k] += magnitude(term);
                term *= ratio;
            }
        }
        totals[PUSH] += push;
        UNROLLED_UNLESS_BARRIERS for (uint k = 0; k < 4; ++k) {
            const value_t sum = ROW_SUM(sums[k]);
            const real_t all = REAL_ROW_SUM(sizes[k]);
            const real_t misfit = all > 0 ? magnitude(sum) / all : 0;
            if (PLACE_IN_ROW == 0) totals[COLUMN_MISFIT + k] += misfit * misfit;
            if (k == 1 && PLACE_IN_ROW == 0 && real_part(sum) < 0)
                totals[OUTWEIGHED] += misfit * misfit;
            if (k == 1) totals[PUSH_IN_MISFITS] += push * misfit;
        }
        if (PLACE_IN_ROW == 0 && root != 0)
            totals[POSITIVE] += real_part(turn) >= 0, totals[NEGATIVE] += real_part(turn) < 0;
    }
    UNROLLED_UNLESS_BARRIERS for (uint k = 0; k < CHANNELS; ++k)
        store_partial(sg, SUM, from_real(totals[k]), CHANNEL(partials, k));
}
)CL"};
}
