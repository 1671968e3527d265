#pragma once
#include "operands.cl"
#include "recent_results.cl"
#include "sync_free.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_solve{
.needs = {trsv_operands, trsv_sync_free, trsv_recent_results},
.constants = "COUNTER_ELEMENTS IN_ONE_GROUP PATIENCE STEPS SYNC_FREE",
.text = R"CL(
#line 11 "kernels/operations/triangular/solve.cl"
// Solves a triangle in any schedule of schedule.cl. A slice writes nothing until it has all that it
// needs, so it can be given up at any time.

KERNEL void solve_slices(SOLVE_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    local value_t recent[RECENT];
    local uint finished;
    if (IN_ONE_GROUP) {
        if (get_local_id(0) == 0) finished = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    GO_TO_OWN_RIGHT_SIDE();
    const bool has_known = SYNC_FREE || known;
    known = SYNC_FREE ? results : has_known ? known + OWN_RIGHT_SIDE * pitch : known;
    global value_t* const counters = results + pitch - COUNTER_ELEMENTS;
    const uint last_task = sub_sat(SPAN_END - SPAN_BEGIN, 1U);
    if (IN_ONE_GROUP) slices += SPAN_END - 1 - last_task;
    const index_t first_node = IN_ONE_GROUP ? slices[0].first_node : 0;
    slice_t next;
    if (IN_ONE_GROUP) next = slices[min(sg.id, last_task)];
    FOR_EACH_SCHEDULED (task, counters) {
        slice_t slice = IN_ONE_GROUP ? next : slices[task];
        if (IN_ONE_GROUP) next = slices[min(task + SUB_GROUPS, last_task)];
        // Where x is b, a slice that is done must not be solved again.
        if (RESUMES && is_published(results + slice.first_node)) slice.nodes = slice.steps = 0;
        const uint lanes = lanes_of(slice);
        const index_t node = own_node(sg, slice);
        const bool leads = leads_node(sg, slice);
        const index_t target = leads ? targets[node] : NO_INDEX;
        const value_t inverse = leads && inverses ? inverses[node] : from_real(1);
        const uint steps = sg.lane < lanes && has_known ? slice.steps : 0;

        // All that does not depend on other slices is asked for first.
        value_t b_i = ZERO, sum = ZERO;
        index_t slot = slice.first_slot + sg.lane;
        uint step = 0;
        bool has_all;
        do {
            index_t places[STEPS], far[STEPS];
            value_t factors[STEPS];
            awaited_t terms[STEPS];
            FOR_EACH_STEP (j) {
                places[j] = step + j < steps ? sources[slot + j * lanes] : NO_INDEX;
                factors[j] = step + j < steps ? values[slot + j * lanes] : ZERO;
                far[j] = is_recent(slice, first_node, places[j]) ? NO_INDEX : places[j];
            }
            if (step == 0 && target != NO_INDEX) b_i = AT(b, target);
            has_all = await(sg, known, far, terms);
            if (IN_ONE_GROUP) await_count(sg, &finished, sub_sat(task, (uint)slice.peers));
            FOR_EACH_STEP (j)
                if (IN_ONE_GROUP && far[j] != places[j])
                    terms[j].value = recent[places[j] % RECENT];
            FOR_EACH_STEP (j) sum = multiply_add(factors[j], terms[j].value, sum);
            step += STEPS, slot += STEPS * lanes;
        } while (has_all && step < slice.steps);

        value_t result = b_i - lane_sum(sg, sum, 1U << slice.width_bits);
        if (!IS_COMPLEX || inverses) result = multiply(result, inverse);
        if (IN_ONE_GROUP) {
            if (leads) recent[node % RECENT] = result;
            count_sub_group(sg, &finished);
        }
        if (has_all && leads) publish(results + node, result);
        if (has_all && x && target != NO_INDEX) AT(x, target) = result;
        if (!has_all) give_up(sg, task, counters, launch);
        lane_barrier(sg);
    }
}
)CL"};
}
