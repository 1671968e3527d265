#pragma once
#include "front.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file direct_sweeps{
.needs = {direct_front},
.constants = "RIGHT_SIDES TASK_ROWS TASK_COLUMNS",
.text = R"CL(
#line 9 "kernels/direct/sweeps.cl"
// Solves with the factors, a level of fronts at a time:
//
//   forward     z = D^-1 X1^T b1,     b2 -= P0 z, which goes to the parent
//   backward    z -= D^-1 P1^T x2,    x1 = X0 z
//
// The sides change places for the transpose. `work` has RIGHT_SIDES values for each slot, as
// assemble.cl numbers those: first b and then x for the pivots, and b2 for the boundaries.
//
// A sub-group takes a task. Where tasks are few and long, `split` sub-groups share each.

#define FOR_EACH_SIDE(r) UNROLLED for (uint r = 0; r < RIGHT_SIDES; ++r)
#define OF_SLOT(work, slot, r) work[(ulong)(slot)*RIGHT_SIDES + (r)]
#define SWEEP                                                                                      \
    global const task_t *tasks, uint first_task, uint task_count, uint split,                      \
        global const front_t *fronts, global const factor_t *panels, uint side
#define SOURCES uint n, global const uint *source_offsets, global const uint *sources
#define LANE_ROWS (TASK_ROWS / LANES)

// Element (i, r) is at[start + i * steps.s0 + r * steps.s1].
#define COLUMNS(b) global value_t *b, ulong b##_start, ulong2 b##_steps
#define ELEMENT(b, i, r) b[b##_start + (i)*b##_steps.s0 + (r)*b##_steps.s1]

KERNEL void load_right_sides(ulong n, COLUMNS(b), uint count, uint conjugated,
                             global const uint* pivot_of, global const int* exponents,
                             global value_t* work) {
    FOR_EACH (i, n) {
        FOR_EACH_SIDE (r) {
            const value_t own = r < count ? ldexp(ELEMENT(b, i, r), exponents[i]) : ZERO;
            OF_SLOT(work, pivot_of[i], r) = conjugated ? conjugate(own) : own;
        }
    }
}

KERNEL void store_solutions(ulong n, COLUMNS(x), uint count, uint conjugated,
                            global const uint* pivot_of, global const int* exponents,
                            global const value_t* work) {
    FOR_EACH (i, n) {
        for (uint r = 0; r < count; ++r) {
            const value_t own = ldexp(OF_SLOT(work, pivot_of[i], r), exponents[i]);
            ELEMENT(x, i, r) = conjugated ? conjugate(own) : own;
        }
    }
}

INLINE value_t from_children(SOURCES, global const value_t* work, uint slot, uint r) {
    value_t sum = ZERO;
    for (uint k = source_offsets[slot]; k < source_offsets[slot + 1]; ++k)
        sum += OF_SLOT(work, n + sources[k], r);
    return sum;
}

KERNEL void gather_pivots(ulong count, uint first, SOURCES, global value_t* work) {
    FOR_EACH (i, count * RIGHT_SIDES) {
        const uint slot = first + i / RIGHT_SIDES, r = i % RIGHT_SIDES;
        OF_SLOT(work, slot, r) += from_children(n, source_offsets, sources, work, slot, r);
    }
}

typedef struct {
    front_t f;
    // The task's first row or column, and which of the sub-groups that share it this one is.
    uint first, share;
    bool is_real;
} share_t;

// Spare sub-groups repeat the last task, so that they reach the barriers.
INLINE share_t own_share(sub_group_t sg, global const task_t* tasks, uint task_count, uint split,
                         global const front_t* fronts) {
    const uint number = sub_group_number(sg) / split;
    const task_t task = tasks[min(number, task_count - 1)];
    const share_t own = {fronts[task.front], task.part, sg.id % split, number < task_count};
    return own;
}

// Side 1 of a Hermitian matrix is the conjugate of side 0.
INLINE value_t on_side(factor_t a, uint side) {
    return side == 1 ? mirrored(WIDENED(a)) : WIDENED(a);
}

// D^-1 times the products of some columns of a panel with b1, or with x2 on the way back.
KERNEL void multiply_columns(SWEEP, uint is_backward, global const uint* boundaries,
                             global const factor_t* inverse_pivots, global const value_t* work,
                             global value_t* z) {
    enum { SUMS = TASK_COLUMNS * RIGHT_SIDES, AT_ONCE = RIGHT_SIDES > 1 ? 1 : LANES > 1 ? 4 : 1 };
    DECLARE_SUB_GROUP(sg);
    local value_t shares[SUB_GROUPS][SUMS];
    const share_t own = own_share(sg, tasks + first_task, task_count, split, fronts);
    const front_t f = own.f;
    const uint end = is_backward ? rows_of(f) : min((own.first / BLOCK + 1) * BLOCK, f.pivots);
    const uint step = split * LANES;
    value_t sums[SUMS];
    UNROLLED for (uint k = 0; k < SUMS; ++k) sums[k] = ZERO;
    for (uint start = (is_backward ? f.pivots : 0) + own.share * LANES + sg.lane; start < end;
         start += AT_ONCE * step) {
        UNROLLED for (uint u = 0; u < AT_ONCE; ++u) {
            const uint i = min(start + u * step, end - 1);
            const uint slot =
                is_backward ? boundaries[f.first_boundary + i - f.pivots] : f.first_pivot + i;
            UNROLLED for (uint c = 0; c < TASK_COLUMNS; ++c) {
                const factor_t a =
                    panels[panel_column(f, side, min(own.first + c, f.pivots - 1)) + i];
                FOR_EACH_SIDE (r) {
                    const value_t given = OF_SLOT(work, slot, r);
                    sums[c * RIGHT_SIDES + r] =
                        multiply_add(on_side(a, side), start + u * step < end ? given : ZERO,
                                     sums[c * RIGHT_SIDES + r]);
                }
            }
        }
    }
    UNROLLED_UNLESS_BARRIERS for (uint k = 0; k < SUMS; ++k) {
        const value_t sum = lane_sum(sg, sums[k], LANES);
        if (sg.lane == 0) shares[sg.id][k] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = sg.lane; k < SUMS && own.is_real && own.share == 0; k += LANES) {
        if (own.first + k / RIGHT_SIDES >= f.pivots) break;
        const uint pivot = f.first_pivot + own.first + k / RIGHT_SIDES;
        value_t sum = ZERO;
        for (uint s = 0; s < split; ++s) sum += shares[sg.id + s][k];
        sum = multiply(WIDENED(inverse_pivots[pivot]), sum);
        OF_SLOT(z, pivot, k % RIGHT_SIDES) =
            is_backward ? OF_SLOT(z, pivot, k % RIGHT_SIDES) - sum : sum;
    }
}

// The products of some rows of a panel with z: those of P, or those of X on the way back.
KERNEL void multiply_rows(SWEEP, uint is_backward, SOURCES, global const value_t* z,
                          global value_t* work) {
    enum { AT_ONCE = LANES == 1 ? 1 : 8 };
    DECLARE_SUB_GROUP(sg);
    local value_t shares[SUB_GROUPS][RIGHT_SIDES][TASK_ROWS];
    const share_t own = own_share(sg, tasks + first_task, task_count, split, fronts);
    const front_t f = own.f;
    const uint end = is_backward ? f.pivots : rows_of(f);
    value_t sums[RIGHT_SIDES][LANE_ROWS];
    FOR_EACH_SIDE (r)
        for (uint l = 0; l < LANE_ROWS; ++l) sums[r][l] = ZERO;
    for (uint start = (is_backward ? own.first : 0) + own.share; start < f.pivots;
         start += AT_ONCE * split) {
        UNROLLED for (uint u = 0; u < AT_ONCE; ++u) {
            const uint column = min(start + u * split, f.pivots - 1);
            for (uint l = 0; l < LANE_ROWS; ++l) {
                const uint i = min(own.first + l * LANES + sg.lane, end - 1);
                const value_t a = on_side(panels[panel_column(f, side, column) + i], side);
                const bool counts =
                    start + u * split < f.pivots && (!is_backward || column >= i / BLOCK * BLOCK);
                FOR_EACH_SIDE (r)
                    sums[r][l] = multiply_add(counts ? a : ZERO,
                                              OF_SLOT(z, f.first_pivot + column, r), sums[r][l]);
            }
        }
    }
    FOR_EACH_SIDE (r)
        for (uint l = 0; l < LANE_ROWS; ++l) shares[sg.id][r][l * LANES + sg.lane] = sums[r][l];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = sg.lane; k < TASK_ROWS && own.is_real && own.share == 0; k += LANES) {
        const uint i = own.first + k;
        if (i >= end) break;
        const uint slot = is_backward ? f.first_pivot + i : n + f.first_boundary + i - f.pivots;
        FOR_EACH_SIDE (r) {
            value_t sum = ZERO;
            for (uint s = 0; s < split; ++s) sum += shares[sg.id + s][r][k];
            OF_SLOT(work, slot, r) =
                is_backward ? sum : from_children(n, source_offsets, sources, work, slot, r) - sum;
        }
    }
}
)CL"};
}
