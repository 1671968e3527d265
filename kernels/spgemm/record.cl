R"CL(
#line 3 "kernels/spgemm/record.cl"
// Writes a plan's script: a team per task.

// Without `cues`, writes the tasks and counts their cues and places. With them, those counts have
// been scanned.
KERNEL void record_cues(PATTERN(a), PATTERN(b), PATTERN(c), TASKS, SCRIPT()) {
    DECLARE_TEAM(team);
    DECLARE_PATTERN(a);
    DECLARE_PATTERN(b);
    DECLARE_PATTERN(c);
    FOR_EACH_TASK (number, task_count) {
        const task_t task = open_task(number, task_count, pieces, row_count, rows, a, c);
        const index_t length = task.own.length != 0 ? whole_row(a, task.row).length : 0;
        index_t written = cues ? cue_offsets[number] : 0, products = 0;
        for (index_t first = 0; first < length; first += LANES) {
            const index_t k = first + team.lane;
            run_t run = {0, 0};
            if (k < length)
                run = run_for(a, b, task.a_begin + k, number < task_count - row_count,
                              c.columns[task.own.begin],
                              c.columns[task.own.begin + task.own.length - 1]);
            const walk_t walk = start_walk(team, run);
            for (index_t done = 0; cues && done < run.length; done += WIDTH) {
                const cue_t cue = {run.begin + done,
                                   k * 256 + min(run.length - done, (index_t)WIDTH)};
                cues[written + walk.next + done / WIDTH] = cue;
            }
            written += walk.total, products += run.length;
        }
        products = lane_running_count(team, products);
        if (!cues && team.lane == LANES - 1)
            tasks[number] = task, cue_offsets[number] = written, place_offsets[number] = products;
    }
}

KERNEL void record_places(PATTERN(b), PATTERN(c), SCRIPT()) {
    DECLARE_TEAM(team);
    DECLARE_PATTERN(b);
    local chunk_t all_chunks[TEAMS_PER_GROUP][LANES];
    local word_t tables[TEAMS_PER_GROUP][SLOTS];
    local chunk_t* const chunks = all_chunks[team.in_group];
    FOR_EACH_TASK (number, task_count) {
        const run_t own = tasks[number].own;
        if (own.length == 0) continue;
        lane_barrier(team);
        const finder_t finder =
            start_finder(team, c_columns + own.begin, own.length, tables[team.in_group]);
        global place_t* to = places + place_offsets[number];
        const index_t end = cue_offsets[number + 1];
        for (index_t first = cue_offsets[number]; first < end; first += LANES) {
            const chunk_t blank = {0};
            const uint count = lay_out_cues(team, cue_at(team, cues, first, end), blank, chunks);
            for (uint i = team.lane / WIDTH; i < LANES; i += ABREAST) {
                if (!has_entry(team, chunks[i])) continue;
                index_t column = b.columns[entry_in(team, chunks[i])], place;
                find_places(&finder, &column, &place);
                to[chunks[i].tag + team.lane % WIDTH] = place;
            }
            to += count;
        }
    }
}
)CL"
