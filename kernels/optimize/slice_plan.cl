#pragma once
#include "../formats/csr.cl"
#include "slices.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file slice_plan{
.needs = {csr, slices},
.constants = "RUN",
.text = R"CL(
#line 10 "kernels/optimize/slice_plan.cl"
// Lays a CSR pattern out in slices: a sub-group per slice, a lane per row. `left_out` holds, or is
// the scan of, the lengths of the rows that slices do not take.

// Makes the distances from the diagonal positive, and keeps them below NO_INDEX.
#define BIAS (NO_INDEX / 2)

typedef struct {
    index_t next, end, origin;
} cursor_t;

INLINE index_t next_key(global const index_t* columns, cursor_t row) {
    return row.next < row.end ? columns[row.next] / RUN - row.origin + BIAS : NO_INDEX;
}

// The next step goes to the leftmost entry, and takes along all that a code can reach from there.
INLINE step_t next_step(sub_group_t sg, index_t key, uint code_bytes) {
    const index_t least = lane_least(sg, key);
    const bool reaches = code_bytes == sizeof(index_t) || (key - least) >> 8 * code_bytes == 0;
    const step_t step = {lane_ballot(sg, key != NO_INDEX && reaches), least - BIAS};
    return step;
}

INLINE bool is_whole_runs(global const index_t* columns, cursor_t row) {
    bool holds = (row.end - row.next) % RUN == 0;
    for (index_t k = row.next; RUN > 1 && holds && k < row.end; k += RUN)
        holds = columns[k] % RUN == 0 && columns[k + RUN - 1] == columns[k] + RUN - 1;
    return holds;
}

// Gives each slice the size of code that costs least, where a step counts as `step_cost` bytes.
// Built with index_t as values. `counts` gets the steps, the runs and the words of code of each
// slice, in three lists that are n apart. `extremes` gets the most steps of a slice, and the
// number of slices that need whole columns.
KERNEL void plan_slices(ulong n, CSR_PATTERN, global const index_t* columns, uint longest,
                        uint step_cost, global index_t* left_out, global slice_t* slices,
                        global index_t* step_counts, global index_t* run_counts,
                        global index_t* code_counts, global uint* extremes) {
    DECLARE_SUB_GROUP(sg);
    const index_t slice = sub_group_number(sg), number = slice * LANES + sg.lane;
    if (slice >= n) return;
    cursor_t start = {0, 0, number / RUN};
    if (number < size.s0) {
        start.next = row_offsets[number], start.end = row_offsets[number + 1];
        const bool fits = start.end - start.next <= longest && is_whole_runs(columns, start);
        left_out[number] = fits ? 0 : start.end - start.next;
        if (!fits) start.end = start.next;
    }
    const index_t own_runs = (start.end - start.next) / RUN;
    const uint runs = lane_sum(sg, own_runs, LANES), fewest_steps = ~lane_least(sg, ~own_runs);

    uint best_steps = fewest_steps, best_bytes = sizeof(index_t);
    NOT_UNROLLED for (uint bytes = 0; bytes < sizeof(index_t); bytes = max(2 * bytes, 1U)) {
        const uint to_beat = sub_sat(best_steps * step_cost + runs * best_bytes, runs * bytes);
        uint steps = 0, left = runs;
        cursor_t row = start;
        while (left != 0 &&
               max(steps + (left + LANES - 1) / LANES, fewest_steps) * step_cost < to_beat) {
            const step_t step = next_step(sg, next_key(columns, row), bytes);
            if (takes_part(step, sg.lane)) row.next += RUN;
            left -= popcount(step.lanes), ++steps;
        }
        if (left == 0 && steps <= USHRT_MAX && steps * step_cost < to_beat)
            best_steps = steps, best_bytes = bytes;
    }
    if (sg.lane != 0) return;
    slices[slice].steps = step_counts[slice] = best_steps;
    slices[slice].code_bytes = best_bytes;
    run_counts[slice] = runs;
    code_counts[slice] = (runs * best_bytes + sizeof(index_t) - 1) / sizeof(index_t);
    atomic_max(extremes, best_steps);
    if (best_bytes == sizeof(index_t)) atomic_inc(extremes + 1);
}

// The counts have been scanned.
KERNEL void fill_slices(ulong n, CSR_PATTERN, global const index_t* columns,
                        global const index_t* left_out, global slice_t* slices,
                        global const index_t* first_steps, global const index_t* first_runs,
                        global const index_t* first_codes, global step_t* steps,
                        global index_t* all_codes) {
    DECLARE_SUB_GROUP(sg);
    const index_t slice = sub_group_number(sg), number = slice * LANES + sg.lane;
    if (slice >= n) return;
    cursor_t row = {0, 0, number / RUN};
    if (number < size.s0 && left_out[number] == left_out[number + 1])
        row.next = row_offsets[number], row.end = row_offsets[number + 1];
    if (sg.lane == 0) {
        if (slice + 1 == n) slices[n].first_run = first_runs[n];
        slices[slice].first_step = first_steps[slice];
        slices[slice].first_run = first_runs[slice];
        slices[slice].first_code = first_codes[slice];
    }
    const uint bytes = slices[slice].code_bytes;
    global index_t* const codes = all_codes + first_codes[slice];
    uint done = 0;
    for (index_t s = first_steps[slice]; s < first_steps[slice + 1]; ++s) {
        const index_t key = next_key(columns, row);
        const step_t step = next_step(sg, key, bytes);
        if (sg.lane == 0) steps[s] = step;
        if (takes_part(step, sg.lane)) {
            const index_t code = key - BIAS - step.base;
            const uint place = done + popcount(step.lanes & lanes_below(sg.lane));
            if (bytes == 1) ((global uchar*)codes)[place] = code;
            if (bytes == 2) ((global ushort*)codes)[place] = code;
            if (bytes == 4) ((global uint*)codes)[place] = code;
            if (bytes == 8) codes[place] = code;
            row.next += RUN;
        }
        done += popcount(step.lanes);
    }
}
)CL"};
}
