R"CL(
#line 3 "kernels/optimize/find_shortcuts.cl"
// Samples a matrix to choose a shortcut, and works that out for the values at hand.

// A work-item per sample: whether an entry of a square matrix has an equal mirror image.
KERNEL void sample_symmetry(ulong n, CSR_MATRIX, global uint* is_mirrored) {
    FOR_EACH (i, n) {
        const index_t entry = sampled(i, size.s1), column = columns[entry];
        const index_t row = row_of(entry, 0, size.s0, row_offsets), end = row_offsets[column + 1];
        const index_t image = first_not_below(columns, row_offsets[column], end, row);
        is_mirrored[i] =
            image != end && columns[image] == row && same_bits(values[image], values[entry]);
    }
}

// A work-item per sample, which is three numbers: a slice's kind, its first step and its steps.
// The kind is 1 if it can have mirrors, a hash above that if it is a stencil, and else 0.
KERNEL void sample_slices(ulong n, ulong count, global const slice_t* slices,
                          global const step_t* steps, global const value_t* values,
                          ulong table_start, global ulong* samples) {
    FOR_EACH (i, n) {
        const slice_t slice = slices[sampled(i, count)];
        const bool is_stencil =
            slice.code_bytes == 0 && slice.value_form == SHARED && slice.steps < 32;
        ulong hash = 0;
        for (index_t s = slice.first_step; is_stencil && s < slice.first_step + slice.steps; ++s) {
            const value_words value = {values[table_start + s]};
            hash = hash * 1000003 + steps[s].base;
            for (uint w = 0; w < VALUE_WORDS; ++w) hash = hash * 1000003 + value.words[w];
        }
        samples[3 * i] = is_stencil ? hash << 2 | 2 : has_mirrors(slice);
        samples[3 * i + 1] = slice.first_step, samples[3 * i + 2] = slice.steps;
    }
}

#if POINTS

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

#else

// Where `count` values of the diagonal `base` lie, from that of `row` on, or NO_INDEX.
INLINE index_t place_on(index_t base, index_t row, uint count, global const slice_t* slices,
                        global const step_t* steps) {
    const slice_t slice = slices[row / LANES];
    index_t place = slice.first_run;
    for (uint s = 0; has_mirrors(slice) && s < slice.steps; ++s) {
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
                         global mirror_t* restrict mirrors) {
    FOR_EACH (i, n) {
        const slice_t slice = slices[i / LANES];
        const index_t first_row = i / LANES * LANES;
        index_t own = slice.first_run;
        for (uint s = i % LANES, counted = 0; has_mirrors(slice) && s < slice.steps; s += LANES) {
            for (; counted < s; ++counted) own += popcount(steps[slice.first_step + counted].lanes);
            const step_t step = steps[slice.first_step + s];
            const lane_mask below = step.base > NO_INDEX / 2 ? step.lanes : 0;
            const lane_mask first = below & lanes_below(-step.base % LANES);
            const mirror_t found = {
                step.lanes, step.base,
                start_for(first, step, first_row, own, slices, steps, values),
                start_for(below & ~first, step, first_row, own, slices, steps, values)};
            mirrors[slice.first_step + min(2 * s, 2 * (slice.steps - s) - 1)] = found;
        }
    }
}

#endif
)CL"
