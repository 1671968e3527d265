R"CL(
#line 3 "kernels/spgemm/sums.cl"
// The values of rows of C whose columns are known: a team per task. Products that fall outside
// those columns are dropped, so the pattern may be a mask.

// With IS_MASKED, a run of B may be far longer than the task. It is then searched, not walked.
INLINE bool is_searched(run_t run, const finder_t* finder) {
    return run.length / 16 > max(finder->length, (index_t)LANES);
}

INLINE void add_by_searching(team_t team, pattern_t b, matrix_t b_matrix, index_t row, run_t run,
                             value_t factor, const finder_t* finder, SUMS value_t* sums) {
    FOR_EACH_PLACE (i, finder->length) {
        const index_t entry =
            first_not_below(b.columns, run.begin, run.begin + run.length - 1, finder->columns[i]);
        if (b.columns[entry] == finder->columns[i])
            sums[i] = multiply_add(factor, right_value(b_matrix, row, entry), sums[i]);
    }
    order_sums(team);
}

// Each lane gives a run, from the row of B that its element of `rows` names.
INLINE void add_by_walking(team_t team, local chunk_t* chunks, pattern_t b, matrix_t b_matrix,
                           global const index_t* rows, run_t run, value_t factor,
                           const finder_t* finder, SUMS value_t* sums) {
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
            terms[j] = right_value(b_matrix, rows[chunk[j].tag], entry);
        }
        find_places(finder, columns, places);
        FOR_EACH_STEP (j) {
            const bool is_live = has_entry(team, chunk[j]) && places[j] != NO_INDEX;
            add_step(team, is_live, chunk[j].factor, terms[j], sums + places[j]);
        }
    }
}

KERNEL void sum_products(OPERAND(a), OPERAND(b), PATTERN(c), TASKS,
                         global value_t* c_values ARGUMENTS) {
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
#if IS_MASKED
            // The runs between searched ones are walked together, which keeps the order of the
            // sums.
            for (uint from = 0; from < LANES;) {
                const uint to = lane_least(
                    team, team.lane >= from && is_searched(run, &finder) ? team.lane : LANES);
                const run_t walked = {run.begin,
                                      team.lane >= from && team.lane < to ? run.length : 0};
                add_by_walking(team, chunks, b, b_matrix, a.columns + k, walked, factor, &finder,
                               sums);
                if (to == LANES) break;
                const run_t searched = {lane_shuffle_index(team, run.begin, to),
                                        lane_shuffle_index(team, run.length, to)};
                add_by_searching(team, b, b_matrix, a.columns[k + to], searched,
                                 lane_shuffle_value(team, factor, to), &finder, sums);
                from = to + 1;
            }
#else
            add_by_walking(team, chunks, b, b_matrix, a.columns + k, run, factor, &finder, sums);
#endif
        }
        if (!IN_GLOBAL_MEMORY)
            FOR_EACH_PLACE (i, task.own.length) c_values[task.own.begin + i] = sums[i];
        lane_barrier(team); // PoCL miscompiles an uneven loop that ends where `continue` does
    }
}
)CL"
