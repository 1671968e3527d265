#pragma once
#include "../formats/row_lanes.cl"
#include "../opencl/reciprocal.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_classical{
.needs = {reciprocal, row_lanes},
.text = R"CL(
#line 9 "kernels/amg/classical.cl"
// The steps of classical interpolation, and the scores of ideal restriction. `numbers` is a scan of
// the flags of the coarse rows, and each `places` one of the flags of some of A's entries.

#define IS_COARSE(row) IS_FLAGGED(numbers, row)

// How far an entry pulls its row towards the constants, in units of the diagonal.
KERNEL void measure_pulls(ROWS, global const value_t* diagonal, global const real_t* roots,
                          global float* pulls) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        const value_t inverse = OWN(roots, row) == 0 ? ZERO : reciprocal(OWN(diagonal, row));
        FOR_EACH_IN_ROW (entry, row)
            pulls[entry] = roots[columns[entry]] == 0
                               ? 0
                               : fmax(-real_part(multiply(values[entry], inverse)), (real_t)0);
    }
}

// Direct interpolation D has a coarse row's diagonal, and a fine row's strong coarse entries.
KERNEL void flag_direct(ROWS, global const index_t* numbers, global const index_t* strong_places,
                        global index_t* flags) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        FOR_EACH_IN_ROW (entry, row)
            flags[entry] = IS_COARSE(row)
                               ? columns[entry] == row
                               : IS_FLAGGED(strong_places, entry) && IS_COARSE(columns[entry]);
    }
}

KERNEL void renumber_columns(ulong n, global const index_t* numbers, global index_t* columns) {
    FOR_EACH (entry, n) columns[entry] = numbers[columns[entry]];
}

// Fills D, and sums its rows as beta.
KERNEL void fill_direct(ROWS, global const index_t* places, global value_t* restrict d,
                        global value_t* restrict beta) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        value_t sum = ZERO;
        FOR_EACH_IN_ROW (entry, row) {
            if (!IS_FLAGGED(places, entry)) continue;
            d[places[entry]] = columns[entry] == row ? from_real(1) : values[entry];
            sum += values[entry];
        }
        sum = ROW_SUM(sum);
        if (LEADS(row)) beta[row] = sum;
    }
}

// The matrix L of P = L D, on the strong entries. A fine row i spreads each strong fine neighbour k
// over k's coarse neighbours and over i itself:
//     l(i, k) = -a(i, k) / (beta(k) + a(k, i)) / delta,  l(i, i) = -1 / delta
// where delta is a(i, i), with what came back to i and with the entries that go nowhere else.
KERNEL void fill_spreading(ROWS, global const index_t* numbers, global const index_t* places,
                           global const real_t* roots, global const value_t* beta,
                           global value_t* restrict l) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        const bool is_coarse = IS_COARSE(min(row, size.s0 - 1));
        value_t delta = ZERO;
        FOR_EACH_IN_ROW (entry, row) {
            const index_t k = columns[entry];
            const bool is_strong = IS_FLAGGED(places, entry);
            value_t share = from_real(k == row);
            if (is_coarse || roots[k] == 0 || (is_strong && IS_COARSE(k))) {
                // It has no part in delta.
            } else if (is_strong && k != row && !is_zero(beta[k])) {
                const index_t end = row_offsets[k + 1];
                const index_t mirror = first_not_below(columns, row_offsets[k], end, row);
                const bool comes_back =
                    mirror != end && columns[mirror] == row && IS_FLAGGED(places, mirror);
                const value_t back = comes_back ? values[mirror] : ZERO;
                if (!is_zero(beta[k] + back))
                    share = multiply(values[entry], reciprocal(beta[k] + back));
                delta = multiply_add(share, back, delta);
            } else {
                delta += values[entry];
            }
            if (is_strong) l[places[entry]] = share;
        }
        delta = ROW_SUM(delta);
        const value_t factor = is_zero(delta) ? ZERO : -reciprocal(delta);
        FOR_EACH_IN_ROW (entry, row)
            if (!is_coarse && IS_FLAGGED(places, entry))
                l[places[entry]] = multiply(factor, l[places[entry]]);
    }
}

// Keeps the flagged entries of P, scaled so that each row's sum stays.
KERNEL void truncate_rows(ROWS, global const index_t* places, global value_t* restrict kept) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        value_t all = ZERO, part = ZERO;
        FOR_EACH_IN_ROW (entry, row) {
            all += values[entry];
            if (IS_FLAGGED(places, entry)) part += values[entry];
        }
        all = ROW_SUM(all), part = ROW_SUM(part);
        const value_t factor = is_zero(part) ? from_real(1) : multiply(all, reciprocal(part));
        FOR_EACH_IN_ROW (entry, row)
            if (IS_FLAGGED(places, entry)) kept[places[entry]] = multiply(factor, values[entry]);
    }
}

// I + N, where N has |a(i, j) / a(i, i)| for the fine columns that reach a share of the row's
// largest entry beside the diagonal.
KERNEL void measure_reach(ROWS, float share, global const index_t* numbers,
                          global const value_t* diagonal, global const real_t* roots,
                          global float* restrict reach, global index_t* restrict flags) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        const real_t inverse = OWN(roots, row) == 0 ? 0 : 1 / magnitude(OWN(diagonal, row));
        float largest = 0;
        FOR_EACH_IN_ROW (entry, row) {
            const index_t column = columns[entry];
            reach[entry] = roots[column] == 0 ? 0 : magnitude(values[entry]) * inverse;
            if (column != row) largest = fmax(largest, reach[entry]);
        }
        const float least = share * row_maximum(sg, largest, ROW_WIDTH);
        FOR_EACH_IN_ROW (entry, row)
            flags[entry] = columns[entry] == row || (!IS_COARSE(columns[entry]) &&
                                                     reach[entry] > 0 && reach[entry] >= least);
    }
}
)CL"};
}
