R"CL(
#line 3 "kernels/spgemm/sums.cl"
// The values of rows of C whose columns are known: a team per task. Products that fall outside
// those columns are dropped, so the pattern may be a mask.

KERNEL void sum_products(OPERAND(a), OPERAND(b), PATTERN(c), TASKS, global value_t* c_values) {
    DECLARE_TEAM(team);
    DECLARE_OPERAND(a);
    DECLARE_OPERAND(b);
    DECLARE_PATTERN(c);
    local chunk_t all_chunks[TEAMS_PER_GROUP][LANES];
    local value_t all_sums[TEAMS_PER_GROUP][ROOM];
    local word_t tables[TEAMS_PER_GROUP][SLOTS];
    local chunk_t* const chunks = all_chunks[team.in_group];
    const uint tasks = TASK_COUNT;

    FOR_EACH_TASK (number, tasks) {
        const task_t task = open_task(number, tasks, pieces, row_count, rows, a, c);
        if (task.own.length == 0) continue;
#if IN_GLOBAL_MEMORY
        global value_t* const sums = c_values + task.own.begin;
#else
        local value_t* const sums = all_sums[team.in_group];
#endif
        const index_t a_end = a.offsets[task.row + 1];
        FOR_EACH_PLACE (i, task.own.length) sums[i] = ZERO;
        order_sums(team);
        const finder_t finder =
            start_finder(team, c.columns + task.own.begin, task.own.length, tables[team.in_group]);

        for (index_t k = task.a_begin; k < a_end; k += LANES) {
            run_t run = {0, 0};
            value_t factor = ZERO;
            if (k + team.lane < a_end) {
                factor = left_value(a_matrix, task.row, k + team.lane);
                run = run_for(a, b, k + team.lane, number < tasks - row_count, finder.low,
                              finder.high);
            }
            walk_t walk = start_walk(team, run);
            walk.factor = factor;
            FOR_EACH_STRIDE (own, walk, chunks) {
                index_t columns[STEPS], places[STEPS];
                value_t terms[STEPS];
                chunk_t chunk[STEPS];
                FOR_EACH_STEP (j) {
                    chunk[j] = chunks[own + j * ABREAST];
                    const index_t entry = entry_in(team, chunk[j]);
                    columns[j] = b.columns[entry];
                    terms[j] = right_value(b_matrix, a.columns[k + chunk[j].tag], entry);
                }
                find_places(&finder, columns, places);
                FOR_EACH_STEP (j) {
                    const bool is_live = has_entry(team, chunk[j]) && places[j] != NO_INDEX;
                    add_step(team, is_live, chunk[j].factor, terms[j], sums + places[j]);
                }
            }
        }
        if (!IN_GLOBAL_MEMORY)
            FOR_EACH_PLACE (i, task.own.length) c_values[task.own.begin + i] = sums[i];
        lane_barrier(team); // PoCL miscompiles an uneven loop that ends where `continue` does
    }
}
)CL"
