#pragma once
#include "schedule.cl"
#include "sync_free.cl"
#include "recent_results.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_solve{
.needs = {trsv_schedule, trsv_sync_free, trsv_recent_results},
.constants = "IN_ONE_GROUP STEPS SYNC_FREE TICKET_ELEMENTS",
.text = R"CL(
#line 11 "kernels/operations/triangular/solve.cl"
// Solves a triangle, with a sub-group per slice:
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
// end in its counters of tickets.
KERNEL void solve_slices(SCHEDULE, global const slice_t* restrict slices,
                         global const index_t* restrict sources,
                         global const value_t* restrict values,
                         global const index_t* restrict targets,
                         global const value_t* restrict inverses, CONST_VECTOR(b), VECTOR(x),
                         ulong2 column_strides, ulong pitch, global const value_t* known,
                         global value_t* results) {
    DECLARE_SUB_GROUP(sg);
    local value_t recent[RECENT];
    local uint finished;
    if (IN_ONE_GROUP) {
        if (get_local_id(0) == 0) finished = SPAN_BEGIN;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const bool has_known = SYNC_FREE || known;
    b_view.s0 += OWN_RIGHT_SIDE * column_strides.s0,
        x_view.s0 += OWN_RIGHT_SIDE * column_strides.s1;
    results += OWN_RIGHT_SIDE * pitch;
    known = SYNC_FREE ? results : has_known ? known + OWN_RIGHT_SIDE * pitch : known;
    const uint last_task = SPAN_END - 1;
    slice_t next;
    if (IN_ONE_GROUP) next = slices[min(SPAN_BEGIN + sg.id, last_task)];
    FOR_EACH_SCHEDULED (task, (global uint*)(results + pitch - TICKET_ELEMENTS)) {
        const slice_t slice = IN_ONE_GROUP ? next : slices[task];
        if (IN_ONE_GROUP) next = slices[min(task + SUB_GROUPS, last_task)];
        const uint lanes = lanes_of(slice), width = 1U << slice.width_bits;
        const index_t node = own_node(sg, slice);
        const bool leads = sg.lane < lanes && (sg.lane & (width - 1)) == 0;
        const index_t target = leads ? targets[node] : NO_INDEX;
        const value_t inverse = leads && inverses ? inverses[node] : from_real(1);
        const uint steps = sg.lane < lanes && has_known ? slice.steps : 0;

        // All that does not depend on other slices is asked for first.
        value_t b_i = ZERO, sum = ZERO;
        index_t slot = slice.first_slot + sg.lane;
        uint step = 0;
        do {
            index_t places[STEPS], far[STEPS];
            value_t factors[STEPS];
            awaited_t terms[STEPS];
            FOR_EACH_STEP (j) {
                places[j] = step + j < steps ? sources[slot + j * lanes] : NO_INDEX;
                factors[j] = step + j < steps ? values[slot + j * lanes] : ZERO;
                far[j] = is_recent(slice, places[j]) ? NO_INDEX : places[j];
            }
            if (step == 0 && target != NO_INDEX) b_i = AT(b, target);
            await(sg, known, far, terms);
            if (IN_ONE_GROUP) await_count(sg, &finished, task - slice.peers);
            FOR_EACH_STEP (j)
                if (IN_ONE_GROUP && far[j] != places[j])
                    terms[j].value = recent[places[j] % RECENT];
            FOR_EACH_STEP (j) sum = multiply_add(factors[j], terms[j].value, sum);
            step += STEPS, slot += STEPS * lanes;
        } while (step < slice.steps);

        value_t result = b_i - lane_sum(sg, sum, width);
        if (!IS_COMPLEX || inverses) result = multiply(result, inverse);
        if (IN_ONE_GROUP) {
            if (leads) recent[node % RECENT] = result;
            count_sub_group(sg, &finished);
        }
        if (leads) publish(results + node, result);
        if (x && target != NO_INDEX) AT(x, target) = result;
        lane_barrier(sg);
    }
}
)CL"};
}
