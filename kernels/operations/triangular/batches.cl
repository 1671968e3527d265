#pragma once
#include "operands.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_batches{
.needs = {trsv_operands},
.constants = "STEPS",
.text = R"CL(
#line 9 "kernels/operations/triangular/batches.cl"
// Solves narrow levels or an independent block in one work-group, with nothing but barriers.
//
// The group takes a *batch* of slices at a time, one for each sub-group, whatever their levels. All
// wait for global memory together, and once. Then the batch's phases take their turns, and pass
// results through a circular buffer in local memory. Meanwhile the next batch's entries are under
// way.

#define RECENT (4 * GROUP_SIZE)

// What a lane has of a slice: its first STEPS entries.
typedef struct {
    slice_t slice;
    index_t target, places[STEPS];
    value_t inverse, factors[STEPS];
} share_t;

INLINE slice_t slice_or_none(global const slice_t* slices, uint task, uint end) {
    const slice_t none = {0};
    return task < end ? slices[task] : none;
}

INLINE share_t load_share(sub_group_t sg, slice_t slice, global const index_t* sources,
                          global const value_t* values, global const index_t* targets,
                          global const value_t* inverses) {
    const bool leads = leads_node(sg, slice);
    share_t own = {slice, leads ? targets[own_node(sg, slice)] : NO_INDEX};
    own.inverse = leads && inverses ? inverses[own_node(sg, slice)] : from_real(1);
    FOR_EACH_STEP (j) {
        const bool has_entry = sg.lane < lanes_of(slice) && j < slice.steps;
        const index_t slot = slice.first_slot + j * lanes_of(slice) + sg.lane;
        own.places[j] = has_entry ? sources[slot] : NO_INDEX;
        own.factors[j] = has_entry ? values[slot] : ZERO;
    }
    return own;
}

KERNEL void solve_batches(SOLVE_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    local value_t recent[RECENT];
    // For each sub-group, its slice's width, and whether that opens a phase.
    local uchar2 shapes[SUB_GROUPS + 1];
    GO_TO_OWN_RIGHT_SIDE();
    const uint begin = SPAN_BEGIN, end = SPAN_END;
    const index_t first_node = slices[min(begin, end - 1)].first_node;
    if (get_local_id(0) == 0) shapes[SUB_GROUPS] = (uchar2)(0, true);

    slice_t next = slice_or_none(slices, begin + sg.id, end);
    share_t ahead = load_share(sg, next, sources, values, targets, inverses);
    next = slice_or_none(slices, begin + SUB_GROUPS + sg.id, end);
    for (uint batch = begin; batch < end; batch += SUB_GROUPS) {
        const share_t own = ahead;
        const slice_t slice = own.slice;
        // Results from this place on stay in the buffer until the batch is done.
        const index_t kept =
            max(first_node, sub_sat(slice.first_node, (index_t)(RECENT - GROUP_SIZE)));
        value_t terms[STEPS];
        FOR_EACH_STEP (j) terms[j] = own.places[j] < kept ? results[own.places[j]] : ZERO;
        const value_t b_i = own.target != NO_INDEX ? AT(b, own.target) : ZERO;
        ahead = load_share(sg, next, sources, values, targets, inverses);
        next = slice_or_none(slices, batch + 2 * SUB_GROUPS + sg.id, end);
        if (sg.lane == 0) shapes[sg.id] = (uchar2)(slice.width_bits, slice.peers == 0);
        barrier(CLK_LOCAL_MEM_FENCE);

        value_t result = ZERO;
        OVER_LANES for (uint first = 0, last; first < min(end - batch, (uint)SUB_GROUPS);
                        first = last + 1) {
            for (last = first; !shapes[last + 1].y;) ++last;
            const bool works = sg.id >= first && sg.id <= last;
            value_t sum = ZERO;
            if (works && sg.lane < lanes_of(slice)) {
                FOR_EACH_STEP (j) {
                    const bool is_recent = own.places[j] >= kept && own.places[j] != NO_INDEX;
                    const value_t term = is_recent ? recent[own.places[j] % RECENT] : terms[j];
                    sum = multiply_add(own.factors[j], term, sum);
                }
                NOT_UNROLLED for (uint step = STEPS; step < slice.steps; ++step) {
                    const index_t slot = slice.first_slot + step * lanes_of(slice) + sg.lane;
                    const index_t place = sources[slot];
                    if (place == NO_INDEX) break;
                    const value_t term = place < kept ? results[place] : recent[place % RECENT];
                    sum = multiply_add(values[slot], term, sum);
                }
            }
            // lane_sum, in the steps of the phase's widest slice, which is its last.
            OVER_LANES for (uint step = (1U << shapes[last].x) / 2; step != 0; step /= 2) {
                const value_t other = lane_shuffle_value(sg, sum, sg.lane ^ step);
                if (step >> slice.width_bits == 0) sum = add(sum, other);
            }
            if (works && leads_node(sg, slice)) {
                result = b_i - sum;
                if (!IS_COMPLEX || inverses) result = multiply(result, own.inverse);
                recent[own_node(sg, slice) % RECENT] = result;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (leads_node(sg, slice)) results[own_node(sg, slice)] = result;
        if (own.target != NO_INDEX) AT(x, own.target) = result;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
)CL"};
}
