R"CL(
#line 3 "kernels/spgemm/pack.cl"
// Packs each row of B into words, so that a walk through it has fewer steps: a work-item per row.

KERNEL void count_words(ulong n, PATTERN(b), global index_t* restrict counts) {
    FOR_EACH (row, n) {
        index_t count = 0, previous = NO_INDEX;
        for (index_t k = b_offsets[row], end = b_offsets[row + 1]; k < end; ++k) {
            const index_t key = b_columns[k] / 32;
            count += key != previous, previous = key;
        }
        counts[row] = count;
    }
}

// Scattered writes are slow, so a team's words pass through local memory as far as they fit.
KERNEL void pack_words(ulong n, PATTERN(b), global const index_t* restrict word_offsets,
                       global word_t* restrict words) {
    DECLARE_TEAM(team);
    enum { STAGED = 12 * LANES };
    local word_t stages[TEAMS_PER_GROUP][STAGED];
    local word_t* const stage = stages[team.in_group];
    FOR_EACH (row, IN_WHOLE_GROUPS(n)) {
        const index_t first = word_offsets[min(row - team.lane, n)];
        const index_t count = word_offsets[min(row - team.lane + LANES, n)] - first;
        const index_t end = b_offsets[min(row + 1, n)];
        index_t place = word_offsets[min(row, n)] - first;
        for (index_t k = b_offsets[min(row, n)]; k < end; ++place) {
            word_t word = {b_columns[k] / 32, 0};
            for (; k < end && b_columns[k] / 32 == word.key; ++k) word.bits |= bit_of(b_columns[k]);
            if (place < STAGED)
                stage[place] = word;
            else
                words[first + place] = word;
        }
        lane_barrier(team);
        for (uint i = team.lane; i < min(count, (index_t)STAGED); i += LANES)
            words[first + i] = stage[i];
        lane_barrier(team);
    }
}
)CL"
