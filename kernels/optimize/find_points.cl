#pragma once
#include "structure.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file find_points{
.needs = {structure},
.constants = "POINTS",
.text = R"CL(
#line 9 "kernels/optimize/find_points.cl"
// Works out which points of the stencil each row takes, for the values at hand.

// A work-item per eight rows, and some for rows past the last. Diagonals are in order in every
// slice.
KERNEL void find_points(ulong n, ulong count, global const slice_t* restrict slices,
                        global const step_t* restrict steps, global const value_t* restrict values,
                        ulong table_start, ulong model,
                        global eight_points_t* restrict row_points) {
    global const value_t* const table = values + table_start;
    FOR_EACH (i, n) {
        const slice_t slice = slices[min(8 * i / LANES, count)];
        bool fits = slice.steps == 0 || (slice.code_bytes == 0 && slice.value_form == SHARED);
        uint8 points = 0;
        uint j = 0;
        for (index_t s = slice.first_step; fits && s < slice.first_step + slice.steps; ++s) {
            const step_t step = steps[s];
            while (j < POINTS && steps[model + j].base != step.base) ++j;
            fits = j < POINTS && same_bits(table[s], table[model + j]);
            const uint8 lanes = (uint)(step.lanes >> 8 * i % LANES);
            points |= (lanes >> (uint8)(0, 1, 2, 3, 4, 5, 6, 7) & 1) << j;
        }
        if (!fits) points = OTHER_STENCIL;
        row_points[i] = to_eight_points(points);
    }
}
)CL"};
}
