#pragma once
#include "slices.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file structure{
.needs = {slices},
.constants = "POINTS=0",
.text = R"CL(
#line 9 "kernels/optimize/structure.cl"
// Two kinds of structure let a product read less of a slice of diagonals, with RUN = 1: a constant
// stencil, and symmetry. The slice stays whole, so new values may lack the structure.

// A step whose values may lie elsewhere. The mirror images of a piece of a diagonal are in two
// slices, so the lanes that come `first` count from one place, and the others from a second.
typedef struct __attribute__((aligned(16))) {
    lane_mask lanes;
    index_t base, first, second;
} symmetric_step_t;

// The limit bounds the search for a step.
INLINE bool may_be_symmetric(slice_t slice) {
    return slice.code_bytes == 0 && slice.value_form == IN_FULL && slice.steps <= 512;
}

INLINE index_t mirrored_place(symmetric_step_t step, uint lane) {
    const bool comes_first = (lane + (uint)step.base) % LANES > lane;
    return (comes_first ? step.first : step.second) + popcount(step.lanes & lanes_below(lane));
}

// The matrix's stencil is the POINTS diagonals and values of one slice, whose steps start at
// `model`. A row has a bit for each point that it takes, unless its slice has others too.
#if POINTS < 8
typedef uchar points_t;
typedef uchar8 eight_points_t;
#define to_eight_points convert_uchar8
#elif POINTS < 16
typedef ushort points_t;
typedef ushort8 eight_points_t;
#define to_eight_points convert_ushort8
#else
typedef uint points_t;
typedef uint8 eight_points_t;
#define to_eight_points convert_uint8
#endif
#define OTHER_STENCIL ((points_t)-1)
)CL"};
}
