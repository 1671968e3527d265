#pragma once
#include "../formats/csr.cl"
#include "slices.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file slice_values{
.needs = {csr, slices},
.constants = "CAN_NARROW RUN STEPS",
.text = R"CL(
#line 10 "kernels/optimize/slice_values.cl"
// Moves values between CSR order and slices: a sub-group per slice, a lane per row. Every slice has
// room for its values in full, so new values choose their form afresh, and nothing is allocated. A
// lane moves STEPS steps at a time, while its row's cache line is at hand.

// Fills the slice's table on the way, and stops as soon as no short form is left.
INLINE uint shortest_form(sub_group_t sg, global const step_t* steps, uint count,
                          global const value_t* row, global value_t* table) {
    bool shares = true, narrows = CAN_NARROW;
    for (uint s = 0; s < count && (shares || narrows); ++s) {
        const step_t step = steps[s];
        const bool has_value = takes_part(step, sg.lane);
        OVER_LANES for (uint u = 0; u < RUN; ++u) {
            const value_t value = has_value ? *row++ : ZERO;
            const value_t common = lane_shuffle_value(sg, value, highest_lane(step.lanes));
            if (sg.lane == 0) table[s * RUN + u] = common;
            shares &= !has_value || same_bits(value, common);
            narrows &= same_bits(value, widened(narrowed(value)));
        }
        shares = lane_ballot(sg, !shares) == 0;
        narrows = lane_ballot(sg, !narrows) == 0;
    }
    return shares ? SHARED : narrows ? NARROWED : IN_FULL;
}

KERNEL void encode_values(ulong n, CSR_PATTERN, global slice_t* slices,
                          global const step_t* restrict steps, global value_t* restrict values,
                          ulong table_start, global const value_t* restrict from) {
    DECLARE_SUB_GROUP(sg);
    const index_t slice = sub_group_number(sg);
    if (slice >= n) return;
    const index_t first_step = slices[slice].first_step;
    const uint count = slices[slice].steps;
    global value_t* const room = values + (ulong)slices[slice].first_run * RUN;
    from += row_offsets[min((ulong)slice * LANES + sg.lane, size.s0)];
    steps += first_step;
    const uint form =
        shortest_form(sg, steps, count, from, values + table_start + (ulong)first_step * RUN);
    if (sg.lane == 0) slices[slice].value_form = form;

    uint done = 0;
    NOT_UNROLLED for (uint first = 0; first < count && form != SHARED; first += STEPS) {
        step_t step[STEPS];
        value_t value[STEPS][RUN];
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            step[j] = steps[min(first + j, count - 1)];
            if (first + j >= count) step[j].lanes = 0;
            UNROLLED for (uint u = 0; u < RUN; ++u) {
                value[j][u] = takes_part(step[j], sg.lane) ? *from++ : ZERO;
            }
        }
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            UNROLLED for (uint u = 0; u < RUN; ++u) {
                if (!takes_part(step[j], sg.lane)) continue;
                const uint place = value_place(step[j], sg.lane, done, u);
                if (form == NARROWED)
                    ((global narrow_t*)room)[place] = narrowed(value[j][u]);
                else
                    room[place] = value[j][u];
            }
            done += popcount(step[j].lanes);
        }
    }
}

KERNEL void decode_values(ulong n, CSR_PATTERN, global const slice_t* slices,
                          global const step_t* restrict steps,
                          global const value_t* restrict values, ulong table_start,
                          global value_t* restrict to) {
    const index_t row = get_global_id(0), lane = row % LANES;
    if (row >= size.s0) return;
    const slice_t slice = slices[row / LANES];
    global const value_t* const room = values + (ulong)slice.first_run * RUN;
    to += row_offsets[row];
    uint done = 0;
    NOT_UNROLLED for (uint first = 0; first < slice.steps; first += STEPS) {
        bool has_value[STEPS];
        value_t value[STEPS][RUN];
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            const ulong s = slice.first_step + min(first + j, slice.steps - 1U);
            step_t step = steps[s];
            if (first + j >= slice.steps) step.lanes = 0;
            has_value[j] = takes_part(step, lane);
            UNROLLED for (uint u = 0; u < RUN; ++u) {
                const uint place = value_place(step, lane, done, u);
                if (slice.value_form == NARROWED)
                    value[j][u] = widened(((global const narrow_t*)room)[place]);
                else
                    value[j][u] = *(slice.value_form == SHARED ? values + table_start + s * RUN + u
                                                               : room + place);
            }
            done += popcount(step.lanes);
        }
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            UNROLLED for (uint u = 0; u < RUN; ++u) if (has_value[j])* to++ = value[j][u];
        }
    }
}
)CL"};
}
