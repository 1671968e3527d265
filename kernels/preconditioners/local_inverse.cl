#pragma once
#include "../formats/row_lanes.cl"
#include "../opencl/reciprocal.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file local_inverse{
.needs = {row_lanes, reciprocal},
.constants = "MOST",
.text = R"CL(
#line 10 "kernels/preconditioners/local_inverse.cl"
// Row i of G has a 1 in its own column, and makes row i of G A vanish in its other columns. That
// is a small dense system for each row, which a team of lanes solves in local memory by
// Gauss-Jordan steps, a lane for each equation.

#define TEAM (LANES < MOST ? LANES : MOST)
#define FOR_EACH_EQUATION(e) for (uint e = sg.lane % TEAM; e < count; e += TEAM)

// The own column comes last in the system.
INLINE uint place_of(uint unknown, uint own, uint count) {
    return unknown + 1 == count ? own : unknown + (unknown >= own);
}

INLINE value_t element_of(csr_t a, index_t row, index_t column) {
    const index_t end = a.row_offsets[row + 1];
    const index_t entry = first_not_below(a.columns, a.row_offsets[row], end, column);
    return entry != end && a.columns[entry] == column ? a.values[entry] : ZERO;
}

// `owners` has each row's own column, unless that is its number. `inverses` may be null, and gets
// the inverse of what is left of G A there. If a system is singular to within `rounding`, its row
// keeps only the 1. So it does without `owners` if a pivot turns round, which would make U L
// indefinite.
KERNEL void invert_locally(CSR_MATRIX, global const index_t* owners, real_t rounding, CSR_RESULT(g),
                           global value_t* inverses) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_CSR(a);
    local value_t systems[GROUP_SIZE / TEAM][MOST][MOST + 1];
    const uint team = (sg.id * LANES + sg.lane) / TEAM;
#define S systems[team]
    for (ulong first = get_group_id(0) * (ulong)(GROUP_SIZE / TEAM); first < g_size.s0;
         first += get_global_size(0) / TEAM) {
        const ulong row = min(first + team, g_size.s0 - 1);
        global const index_t* const chosen = g_columns + g_offsets[row];
        const uint count = first + team == row ? g_offsets[row + 1] - g_offsets[row] : 0;
        const index_t owner = owners ? owners[row] : row;
        const uint own = first_not_below(chosen, 0, count, owner), last = count - 1;

        // Equation e is about column e of A. Its spare element keeps the diagonal as it was.
        FOR_EACH_EQUATION(e) {
            const index_t column = chosen[place_of(e, own, count)];
            for (uint u = 0; u < count; ++u)
                S[e][u] = element_of(a, chosen[place_of(u, own, count)], column);
            S[e][MOST] = S[e][e];
        }
        const uint steps = row_maximum(sg, count, LANES);
        OVER_LANES for (uint k = 0; k + 1 < steps; ++k) {
            lane_barrier(sg);
            FOR_EACH_EQUATION(e) {
                if (k >= last || e == k) continue;
                const value_t factor = -multiply(S[e][k], reciprocal(S[k][k]));
                for (uint u = k + 1; u < count; ++u)
                    S[e][u] = multiply_add(factor, S[k][u], S[e][u]);
            }
        }

        bool has_failed = false;
        FOR_EACH_EQUATION(e) {
            const value_t turned = multiply(S[e][e], conjugate(direction_of(S[e][MOST])));
            const real_t pivot = owners ? magnitude(turned) : real_part(turned);
            has_failed |=
                !(pivot > rounding * magnitude(S[e][MOST])) || !isfinite(magnitude(S[e][last]));
        }
        has_failed = row_maximum(sg, has_failed, TEAM) != 0;
        FOR_EACH_EQUATION(e) {
            const value_t pivot = has_failed ? S[e][MOST] : S[e][e];
            const value_t inverse = is_zero(pivot) ? ZERO : reciprocal(pivot);
            g_values[g_offsets[row] + place_of(e, own, count)] =
                e == last    ? from_real(1)
                : has_failed ? ZERO
                             : -multiply(S[e][last], inverse);
            if (e == last && inverses) inverses[row] = inverse;
        }
        lane_barrier(sg);
    }
}
)CL"};
}
