R"CL(
#line 3 "kernels/spgemm/words.cl"
// Turns a row's sorted words into its columns.

typedef struct {
    index_t firsts[LANES];
    ushort codes[32 * LANES];
} word_stage;

// Writes out the columns of a word from each lane, whose bit 0 is column `first`. They pass through
// local memory, because scattered writes are slow. Returns the end of what it wrote.
INLINE global index_t* write_words(team_t team, local word_stage* stage, index_t first, uint bits,
                                   global index_t* to) {
    uint place = lane_running_count(team, popcount(bits));
    const uint count = lane_shuffle(team, place, LANES - 1);
    stage->firsts[team.lane] = first;
    while (bits != 0) {
        const uint bit = 31 - clz(bits);
        stage->codes[--place] = 32 * team.lane + bit;
        bits ^= 1U << bit;
    }
    lane_barrier(team);
    NOT_UNROLLED for (uint i = team.lane; i < count; i += LANES) to[i] =
        stage->firsts[stage->codes[i] / 32] + stage->codes[i] % 32;
    lane_barrier(team);
    return to + count;
}
)CL"
