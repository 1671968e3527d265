R"CL(
#line 3 "kernels/trsv/solve.cl"
// Solves a triangle: a team per slice, and a copy of the schedule for each right-hand side.
//
// Results go to x, and in the nodes' order to `results`, where later slices find them as `known`.
// For a Jacobi sweep those are two buffers; the first sweep has no `known`, and only the last an x.
// A lane reads its element of b before it writes that of x, so those may be one vector.

#define FOR_EACH_STEP(j) UNROLLED for (uint j = 0; j < STEPS; ++j)

// `copy_steps` lead to the next b and x. Each copy's results are `pitch` long and end in its
// tickets.
KERNEL void solve_slices(SCHEDULE, global const slice_t* restrict slices,
                         global const index_t* restrict sources,
                         global const value_t* restrict values,
                         global const index_t* restrict targets,
                         global const value_t* restrict inverses, CONST_VECTOR(b), VECTOR(x),
                         ulong2 copy_steps, ulong pitch, global const value_t* known,
                         global value_t* results) {
    DECLARE_TEAM(team);
    local value_t ring[RING];
    local uint finished;
    if (IN_ONE_GROUP) {
        if (get_local_id(0) == 0) finished = FIRST_TURN;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const bool has_known = WAITS || known;
    b_view.s0 += OWN_COPY * copy_steps.s0, x_view.s0 += OWN_COPY * copy_steps.s1;
    results += OWN_COPY * pitch;
    known = WAITS ? results : has_known ? known + OWN_COPY * pitch : known;
    const uint last_task = END_OF_TURNS - 1;
    slice_t next;
    if (IN_ONE_GROUP) next = slices[min(FIRST_TURN + team.in_group, last_task)];
    FOR_EACH_TURN (task, (global uint*)(results + pitch - TICKET_WORDS)) {
        const slice_t slice = IN_ONE_GROUP ? next : slices[task];
        if (IN_ONE_GROUP) next = slices[min(task + TEAMS_PER_GROUP, last_task)];
        const uint lanes = lanes_of(slice), width = 1U << slice.width_bits;
        const index_t node = own_node(team, slice);
        const bool leads = team.lane < lanes && (team.lane & (width - 1)) == 0;
        const index_t target = leads ? targets[node] : NO_INDEX;
        const value_t inverse = leads && inverses ? inverses[node] : from_real(1);
        const uint steps = team.lane < lanes && has_known ? slice.steps : 0;

        // All that does not depend on other slices is asked for first.
        value_t right = ZERO, sum = ZERO;
        index_t slot = slice.first_slot + team.lane;
        uint step = 0;
        do {
            index_t places[STEPS], far[STEPS];
            value_t factors[STEPS];
            posted_t terms[STEPS];
            FOR_EACH_STEP (j) {
                places[j] = step + j < steps ? sources[slot + j * lanes] : NO_INDEX;
                factors[j] = step + j < steps ? values[slot + j * lanes] : ZERO;
                far[j] = is_in_ring(slice, places[j]) ? NO_INDEX : places[j];
            }
            if (step == 0 && target != NO_INDEX) right = AT(b, target);
            await(team, known, far, terms);
            if (IN_ONE_GROUP) await_count(team, &finished, task - slice.peers);
            FOR_EACH_STEP (j)
                if (IN_ONE_GROUP && far[j] != places[j]) terms[j].value = ring[places[j] % RING];
            FOR_EACH_STEP (j) sum = multiply_add(factors[j], terms[j].value, sum);
            step += STEPS, slot += STEPS * lanes;
        } while (step < slice.steps);

        value_t result = right - lane_sum(team, sum, width);
        if (!IS_COMPLEX || inverses) result = multiply(result, inverse);
        if (IN_ONE_GROUP) {
            if (leads) ring[node % RING] = result;
            count_finished(team, &finished);
        }
        if (leads) post(results + node, result);
        if (x && target != NO_INDEX) AT(x, target) = result;
        lane_barrier(team);
    }
}
)CL"
