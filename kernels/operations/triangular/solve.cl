#pragma once
#include "operands.cl"
#include "sync_free.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_solve{
.needs = {trsv_operands, trsv_sync_free},
.constants = "COUNTER_ELEMENTS PATIENCE STEPS SYNC_FREE",
.text = R"CL(
#line 10 "kernels/operations/triangular/solve.cl"
// Solves a triangle by levels or sync-free. A slice writes nothing until it has all that it
// needs, so it can be given up at any time.

KERNEL void solve_slices(SOLVE_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    GO_TO_OWN_RIGHT_SIDE();
    const bool has_known = SYNC_FREE || known;
    known = SYNC_FREE ? results : has_known ? known + OWN_RIGHT_SIDE * pitch : known;
    global value_t* const counters = results + pitch - COUNTER_ELEMENTS;
    FOR_EACH_SCHEDULED (task, counters) {
        slice_t slice = slices[task];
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
            index_t places[STEPS];
            value_t factors[STEPS];
            awaited_t terms[STEPS];
            FOR_EACH_STEP (j) {
                places[j] = step + j < steps ? sources[slot + j * lanes] : NO_INDEX;
                factors[j] = step + j < steps ? values[slot + j * lanes] : ZERO;
            }
            if (step == 0 && target != NO_INDEX) b_i = AT(b, target);
            has_all = await(sg, known, places, terms);
            FOR_EACH_STEP (j) sum = multiply_add(factors[j], terms[j].value, sum);
            step += STEPS, slot += STEPS * lanes;
        } while (has_all && step < slice.steps);

        value_t result = b_i - lane_sum(sg, sum, 1U << slice.width_bits);
        if (!IS_COMPLEX || inverses) result = multiply(result, inverse);
        if (has_all && leads) publish(results + node, result);
        if (has_all && x && target != NO_INDEX) AT(x, target) = result;
        if (!has_all) give_up(sg, task, counters, launch);
        lane_barrier(sg);
    }
}
)CL"};
}
