R"CL(
#line 3 "kernels/spgemm/script.cl"
// A plan's script spares its products all searching. For each task it lists the chunks of B, and
// for each product its place among the task's entries.

#if ROOM > 256
typedef ushort place_t;
#else
typedef uchar place_t;
#endif

typedef struct __attribute__((aligned(8))) {
    index_t begin;
    index_t k_and_length; // which entry of A's row is the factor, above 8 bits for the length
} cue_t;

#define SCRIPT(constness)                                                                          \
    uint task_count, global constness task_t *restrict tasks,                                      \
        global constness index_t *restrict cue_offsets,                                            \
        global constness index_t *restrict place_offsets, global constness cue_t *restrict cues,   \
        global constness place_t *restrict places

// A lane past the end gets an empty chunk.
INLINE cue_t cue_at(team_t team, global const cue_t* cues, index_t first, index_t end) {
    cue_t cue = cues[min(first + team.lane, end - 1)];
    if (first + team.lane >= end) cue.k_and_length &= ~(index_t)255;
    return cue;
}

// Makes chunks of a cue from each lane. A chunk's tag is where its places start, and the result is
// where they all end.
INLINE uint lay_out_cues(team_t team, cue_t cue, chunk_t chunk, local chunk_t* chunks) {
    chunk.begin = cue.begin, chunk.length = cue.k_and_length % 256;
    const uint end = lane_running_count(team, chunk.length);
    chunk.tag = chunk.length != 0 ? end - chunk.length : 0;
    lane_barrier(team);
    chunks[team.lane] = chunk;
    lane_barrier(team);
    return lane_shuffle(team, end, LANES - 1);
}
)CL"
