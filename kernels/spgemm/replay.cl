R"CL(
#line 3 "kernels/spgemm/replay.cl"
// The values of C from a plan's script: a team per task.

KERNEL void replay_script(OPERAND(a), OPERAND(b), SCRIPT(const), global value_t* c_values) {
    DECLARE_TEAM(team);
    DECLARE_OPERAND(a);
    DECLARE_OPERAND(b);
    local chunk_t all_chunks[TEAMS_PER_GROUP][LANES];
    local value_t all_sums[TEAMS_PER_GROUP][ROOM];
    local chunk_t* const chunks = all_chunks[team.in_group];
    local value_t* const sums = all_sums[team.in_group];

    FOR_EACH_TASK (number, task_count) {
        const task_t task = tasks[number];
        const index_t begin = cue_offsets[number], end = cue_offsets[number + 1];
        const index_t last_place = place_offsets[number + 1];
        index_t first_place = place_offsets[number];
        cue_t next;
        if (begin < end) next = cue_at(team, cues, begin, end);
        FOR_EACH_PLACE (i, task.own.length) sums[i] = ZERO;

        for (index_t first = begin; first < end; first += LANES) {
            const index_t ahead = first_place + team.lane * (LINE_BYTES / sizeof(place_t));
            if (ahead < last_place) fetch_line(places + ahead);
            const cue_t cue = next;
            const chunk_t own = {
                left_value(a_matrix, task.row, task.a_begin + cue.k_and_length / 256)};
            if (first + LANES < end) next = cue_at(team, cues, first + LANES, end);
            global const place_t* const from = places + first_place;
            first_place += lay_out_cues(team, cue, own, chunks);

            const uint count = min(end - first, (index_t)LANES);
            NOT_UNROLLED for (uint taken = 0; taken < count; taken += STEPS * ABREAST) {
                chunk_t chunk[STEPS];
                value_t terms[STEPS];
                uint at[STEPS];
                FOR_EACH_STEP (j) {
                    const uint i = taken + j * ABREAST + team.lane / WIDTH;
                    chunk[j] = chunks[i];
                    at[j] = from[chunk[j].tag + offset_in(team, chunk[j])];
                    const index_t k = cues[min(first + i, end - 1)].k_and_length / 256;
                    terms[j] = right_value(b_matrix, a.columns[task.a_begin + k],
                                           entry_in(team, chunk[j]));
                }
                FOR_EACH_STEP (j)
                    add_step(team, has_entry(team, chunk[j]), chunk[j].factor, terms[j],
                             sums + at[j]);
            }
        }
        FOR_EACH_PLACE (i, task.own.length) c_values[task.own.begin + i] = sums[i];
    }
}
)CL"
