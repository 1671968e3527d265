#pragma once
#include "structure.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file find_mirrors{
.needs = {structure},
.text = R"CL(
#line 8 "kernels/optimize/find_mirrors.cl"
// Works out where each step finds its mirror images, for the values at hand.

// Where `count` values of the diagonal `base` lie, from that of `row` on, or NO_INDEX.
INLINE index_t place_on(index_t base, index_t row, uint count, global const slice_t* slices,
                        global const step_t* steps) {
    const slice_t slice = slices[row / LANES];
    index_t place = slice.first_run;
    NOT_UNROLLED for (uint s = 0; may_be_symmetric(slice) && s < slice.steps; ++s) {
        const step_t step = steps[slice.first_step + s];
        place += popcount(step.lanes);
        const uint left = popcount(step.lanes >> row % LANES);
        if (step.base == base) return left >= count ? place - left : NO_INDEX;
    }
    return NO_INDEX;
}

// Where the `part` of a step's lanes should count from, given that it now does from `own`. Equal
// values are all that matters, so no symmetry is assumed.
INLINE index_t start_for(lane_mask part, step_t step, index_t first_row, index_t own,
                         global const slice_t* slices, global const step_t* steps,
                         global const value_t* values) {
    if (part == 0) return own;
    const uint lane = highest_lane(part & -part), before = popcount(step.lanes & lanes_below(lane));
    const index_t image =
        place_on(-step.base, first_row + lane + step.base, popcount(part), slices, steps);
    if (image == NO_INDEX) return own;
    bool holds = true;
    for (uint k = 0; k < popcount(part); ++k)
        holds &= same_bits(values[image + k], values[own + before + k]);
    return holds ? image - before : own;
}

// LANES work-items per slice, which take its steps in turn. The product gets those from both ends
// alternately, so that a diagonal and its image are read at about the same time.
KERNEL void find_mirrors(ulong n, global const slice_t* restrict slices,
                         global const step_t* restrict steps, global const value_t* restrict values,
                         global symmetric_step_t* restrict mirrors) {
    FOR_EACH (i, n) {
        const slice_t slice = slices[i / LANES];
        const index_t first_row = i / LANES * LANES;
        index_t own = slice.first_run;
        for (uint s = i % LANES, counted = 0; may_be_symmetric(slice) && s < slice.steps;
             s += LANES) {
            for (; counted < s; ++counted) own += popcount(steps[slice.first_step + counted].lanes);
            const step_t step = steps[slice.first_step + s];
            const lane_mask below = step.base > NO_INDEX / 2 ? step.lanes : 0;
            const lane_mask first = below & lanes_below(-step.base % LANES);
            const symmetric_step_t found = {
                step.lanes, step.base,
                start_for(first, step, first_row, own, slices, steps, values),
                start_for(below & ~first, step, first_row, own, slices, steps, values)};
            mirrors[slice.first_step + min(2 * s, 2 * (slice.steps - s) - 1)] = found;
        }
    }
}
)CL"};
}
