#pragma once
#include "schedule.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_operands{
.needs = {trsv_schedule},
.constants = "STEPS",
.text = R"CL(
#line 9 "kernels/operations/triangular/operands.cl"
// The operands of a triangular solve, with a sub-group per slice:
//     x(i) = (b(i) - sum of a(i, j) x(j)) / a(i, i)
// A piece of a long row has b = 0 and a pivot of 1, so it gives minus its partial sum. The row's
// join takes its pieces with the factor -1.
//
// Results go to x, and in the nodes' order to `results`, where later slices find them as `known`.
// For a Jacobi sweep (Anzt, Chow and Dongarra, "Iterative sparse triangular solves for
// preconditioning", 2015) those are two buffers; the first sweep has no `known`, and only the last
// an x. A lane reads its element of b before it writes that of x, so those may be one vector.

#define FOR_EACH_STEP(j) UNROLLED for (uint j = 0; j < STEPS; ++j)

// Each slot of a slice has an entry a(i, j) in `values`, and in `sources` the place of x(j) among
// the results. Each node has its element of b and x in `targets`, or NO_INDEX for a piece, and 1 /
// a(i, i) in `inverses`, which is null for a unit diagonal.
//
// `column_strides` lead to the next right side's b and x. Each one's results are `pitch` long, and
// end in its counters of tasks.
#define SOLVE_PARAMETERS                                                                           \
    SCHEDULE, global const slice_t *restrict slices, global const index_t *restrict sources,       \
        global const value_t *restrict values, global const index_t *restrict targets,             \
        global const value_t *restrict inverses, CONST_VECTOR(b), VECTOR(x),                       \
        ulong2 column_strides, ulong pitch, global const value_t *known, global value_t *results

#define GO_TO_OWN_RIGHT_SIDE()                                                                     \
    b_view.s0 += OWN_RIGHT_SIDE * column_strides.s0,                                               \
        x_view.s0 += OWN_RIGHT_SIDE * column_strides.s1, results += OWN_RIGHT_SIDE * pitch

// Whether the lane is the first of a node's, and so stores its result.
INLINE bool leads_node(sub_group_t sg, slice_t slice) {
    return sg.lane < lanes_of(slice) && (sg.lane & ((1U << slice.width_bits) - 1)) == 0;
}
)CL"};
}
