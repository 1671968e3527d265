R"CL(
#line 3 "kernels/spgemm/merge.cl"
// The patterns of short rows of C: a lane per row merges the sorted rows of B, whose heads stay in
// registers.

typedef struct {
    index_t entry[WAYS], end[WAYS], head[WAYS]; // the head is a column, or NO_INDEX at the end
    uint passed;                                // in each way's digit, how many entries
} merge_t;

INLINE void read_head(merge_t* merge, pattern_t b, uint w) {
    merge->head[w] = merge->entry[w] < merge->end[w] ? b.columns[merge->entry[w]] : NO_INDEX;
}

// Returns whether the row is short. If not, the merge is empty.
INLINE bool start_merge(merge_t* merge, run_t left, pattern_t a, pattern_t b) {
    const bool is_short = open_ways(left, a, b, merge->entry, merge->end);
    FOR_EACH_WAY (w) {
        if (!is_short) merge->end[w] = 0;
        read_head(merge, b, w);
    }
    merge->passed = 0;
    return is_short;
}

// Passes the next column, and returns its code, or 0 at the end.
INLINE uint next_code(merge_t* merge, pattern_t b) {
    index_t column = NO_INDEX;
    FOR_EACH_WAY (w) column = min(column, merge->head[w]);
    if (column == NO_INDEX) return 0;
    uint meeting = 0;
    FOR_EACH_WAY (w) {
        const bool meets = merge->head[w] == column;
        meeting |= (uint)meets << DIGIT_BITS * w;
        merge->entry[w] += meets;
        if (meets) merge->head[w] = NO_INDEX;
        if (meets && merge->entry[w] < merge->end[w]) merge->head[w] = b.columns[merge->entry[w]];
    }
    merge->passed += meeting;
    return merge->passed & meeting * LONGEST_WAY;
}

// Lists the rows that are not short.
KERNEL void count_by_merging(ulong rows, PATTERN(a), PATTERN(b), global uint* tally, LIST(next),
                             global index_t* lengths) {
    DECLARE_TEAM(team);
    DECLARE_PATTERN(a);
    DECLARE_PATTERN(b);
    FOR_EACH (row, IN_WHOLE_GROUPS(rows)) {
        merge_t merge;
        const bool is_short = start_merge(&merge, row_if_any(a, row, rows), a, b);
        index_t length = 0;
        while (next_code(&merge, b) != 0) ++length;
        if (row < rows) lengths[row] = length;

        const lane_mask others = lane_ballot(team, !is_short);
        uint place = 0;
        if (team.lane == 0 && others != 0) place = atomic_add(&LENGTH_OF(next), popcount(others));
        place = lane_shuffle(team, place, 0) + popcount(others & lanes_below(team.lane));
        if (!is_short) next[place] = row;
    }
}

// Scattered writes are slow, so lanes gather RUN codes each, and the team writes them run by run.
KERNEL void code_by_merging(ulong rows, PATTERN(a), PATTERN(b), global const index_t* c_offsets,
                            global code_t* codes) {
    DECLARE_TEAM(team);
    DECLARE_PATTERN(a);
    DECLARE_PATTERN(b);
    local uint stages[TEAMS_PER_GROUP][LANES][RUN + 1];
    local run_t runs[TEAMS_PER_GROUP][LANES];
    FOR_EACH (row, IN_WHOLE_GROUPS(rows)) {
        run_t run = {row < rows ? c_offsets[row] : 0, 0};
        merge_t merge;
        start_merge(&merge, row_if_any(a, row, rows), a, b);
        uint code = next_code(&merge, b);
        while (lane_ballot(team, code != 0) != 0) {
            run.begin += run.length;
            for (run.length = 0; run.length < RUN && code != 0; code = next_code(&merge, b))
                stages[team.in_group][team.lane][run.length++] = code;
            runs[team.in_group][team.lane] = run;
            lane_barrier(team);
            for (uint i = team.lane; i < RUN * LANES; i += LANES) {
                const run_t staged = runs[team.in_group][i / RUN];
                if (i % RUN < staged.length)
                    codes[staged.begin + i % RUN] = stages[team.in_group][i / RUN][i % RUN];
            }
            lane_barrier(team);
        }
    }
}
)CL"
