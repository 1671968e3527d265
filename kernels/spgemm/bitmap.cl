R"CL(
#line 3 "kernels/spgemm/bitmap.cl"
// The columns of the listed rows of C, however long: a group per row, with a bit in local memory
// for each column of a window. The window moves on to the next column that the row has.
// Built with indices as values.

#define FEW_RUNS (4 * LANES)

// NO_INDEX where the lane has no entry.
INLINE void load_columns(team_t team, local const chunk_t* own, pattern_t b, index_t* columns) {
    FOR_EACH_STEP (j) {
        const chunk_t chunk = own[j * ABREAST];
        columns[j] = b.columns[entry_in(team, chunk)] | (has_entry(team, chunk) ? 0 : NO_INDEX);
    }
}

// Sets the bits of the columns from `low`. Returns the next column after the window, or `cols`.
INLINE index_t mark_window(team_t team, local chunk_t* chunks, local uint* bitmap, uint words,
                           pattern_t a, pattern_t b, index_t row, index_t low, index_t cols) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint w = get_local_id(0); w < words; w += GROUP_SIZE) bitmap[w] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool has_windows = 32 * words < cols;
    const run_t left = whole_row(a, row);
    index_t next = cols;
    // Teams take turns at the rows of B. If those are few, several teams share each.
    const uint parts = left.length >= FEW_RUNS ? 1 : TEAMS_PER_GROUP,
               readers = TEAMS_PER_GROUP / parts;
    for (index_t first = 0; first < left.length; first += readers * LANES) {
        const index_t k = first + team.lane * readers + team.in_group % readers;
        run_t run = {0, 0};
        if (k < left.length) run = whole_row(b, a.columns[left.begin + k]);
        if (has_windows) {
            const index_t end = run.begin + run.length;
            run = between(b, run, low, low + 32 * words - 1);
            if (run.begin + run.length < end) next = min(next, b.columns[run.begin + run.length]);
        }
        if (parts > 1) {
            // Whole chunks, of which the first falls to a different team for each run.
            const index_t part = (run.length + parts * WIDTH - 1) / (parts * WIDTH) * WIDTH;
            const index_t skipped = min(part * ((team.in_group + team.lane) % parts), run.length);
            run.begin += skipped, run.length = min(part, run.length - skipped);
        }
        walk_t walk = start_walk(team, run);
        FOR_EACH_STRIDE (own, walk, chunks) {
            index_t columns[STEPS];
            load_columns(team, chunks + own, b, columns);
            FOR_EACH_STEP (j) {
                if (columns[j] != NO_INDEX)
                    set_bits(bitmap + (columns[j] - low) / 32, bit_of(columns[j]));
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return has_windows ? cols - group_reduce(team, MAXIMUM, cols - next) : cols;
}

#define WINDOW ulong cols, local uint *bitmap, uint words

// Without a list, all rows are taken.
KERNEL void count_by_bitmap(uint all_rows, PATTERN(a), PATTERN(b), global const uint* tally,
                            LIST(rows), WINDOW, global index_t* lengths) {
    DECLARE_TEAM(team);
    DECLARE_PATTERN(a);
    DECLARE_PATTERN(b);
    local chunk_t chunks[TEAMS_PER_GROUP][LANES];
    for (uint i = get_group_id(0); i < (rows ? LENGTH_OF(rows) : all_rows);
         i += get_num_groups(0)) {
        const index_t row = rows ? rows[i] : i;
        index_t length = 0;
        for (index_t next = 0; next < cols;) {
            next = mark_window(team, chunks[team.in_group], bitmap, words, a, b, row,
                               next / 32 * 32, cols);
            for (uint w = get_local_id(0); w < words; w += GROUP_SIZE)
                length += popcount(bitmap[w]);
        }
        length = group_reduce(team, SUM, length);
        if (get_local_id(0) == 0) lengths[row] = length;
    }
}

// `words` is a multiple of GROUP_SIZE. Each team writes out an equal share of the window.
KERNEL void list_by_bitmap(PATTERN(a), PATTERN(b), global const index_t* rows, WINDOW,
                           global const index_t* c_offsets, global index_t* c_columns) {
    DECLARE_TEAM(team);
    DECLARE_PATTERN(a);
    DECLARE_PATTERN(b);
    local chunk_t chunks[TEAMS_PER_GROUP][LANES];
    local word_stage stages[TEAMS_PER_GROUP];
    local uint shares[TEAMS_PER_GROUP];
    const index_t row = rows ? rows[get_group_id(0)] : get_group_id(0);
    const uint share = words / TEAMS_PER_GROUP, begin = share * team.in_group;
    index_t written = c_offsets[row];
    for (index_t next = 0; next < cols;) {
        const index_t low = next / 32 * 32;
        next = mark_window(team, chunks[team.in_group], bitmap, words, a, b, row, low, cols);
        uint count = 0;
        for (uint w = team.lane; w < share; w += LANES) count += popcount(bitmap[begin + w]);
        count = lane_running_count(team, count);
        if (team.lane == LANES - 1) shares[team.in_group] = count;
        barrier(CLK_LOCAL_MEM_FENCE);
        global index_t* to = c_columns + written;
        for (uint t = 0; t < TEAMS_PER_GROUP; ++t) {
            if (t < team.in_group) to += shares[t];
            written += shares[t];
        }
        for (uint first = begin; first < begin + share; first += LANES) {
            const uint w = first + team.lane;
            if (lane_ballot(team, bitmap[w] != 0) != 0)
                to = write_words(team, stages + team.in_group, low + 32 * w, bitmap[w], to);
        }
    }
}
)CL"
