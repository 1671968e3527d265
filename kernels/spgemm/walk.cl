R"CL(
#line 3 "kernels/spgemm/walk.cl"
// A team walks through runs of B, one given by each lane. It cuts them into chunks of up to WIDTH
// entries, and in each step takes ABREAST chunks, a lane for each entry. STEPS steps are taken
// together, so that their loads overlap.

#define ABREAST (LANES / WIDTH)
#define FOR_EACH_STEP(j) UNROLLED for (uint j = 0; j < STEPS; ++j)

typedef struct __attribute__((aligned(WITH_FACTORS ? 16 : 8))) {
#if WITH_FACTORS
    value_t factor;
#endif
    index_t begin;
    ushort length, tag; // in a walk, the tag is the lane that gave the run
} chunk_t;

typedef struct {
    run_t rest;
    index_t next;  // the number of the first chunk of the rest
    index_t total; // of all lanes
    value_t factor;
} walk_t;

INLINE walk_t start_walk(team_t team, run_t run) {
    const index_t own = (run.length + WIDTH - 1) / WIDTH, end = lane_running_count(team, own);
    const walk_t walk = {run, end - own, lane_shuffle_index(team, end, LANES - 1)};
    return walk;
}

// Lays out LANES chunks, those from number `first`, and returns how many are not padding.
INLINE uint lay_out(team_t team, walk_t* walk, index_t first, local chunk_t* chunks) {
    const uint count = min(walk->total - first, (index_t)LANES);
    chunk_t chunk = {.tag = team.lane};
#if WITH_FACTORS
    chunk.factor = walk->factor;
#endif
    lane_barrier(team);
    NOT_UNROLLED for (; walk->rest.length != 0 && walk->next - first < LANES; ++walk->next) {
        chunk.begin = walk->rest.begin, chunk.length = min(walk->rest.length, (index_t)WIDTH);
        chunks[walk->next - first] = chunk;
        walk->rest.begin += chunk.length, walk->rest.length -= chunk.length;
    }
    lane_barrier(team);
    if (STEPS * ABREAST > 1) {
        if (team.lane >= count) chunk = chunks[0], chunk.length = 0, chunks[team.lane] = chunk;
        lane_barrier(team);
    }
    return count;
}

// Runs the body for each STEPS steps. `own` is this lane's chunk in the first of them.
#define FOR_EACH_STRIDE(own, walk, chunks)                                                         \
    for (index_t first = 0; first < walk.total; first += LANES)                                    \
        for (uint count = lay_out(team, &walk, first, chunks), taken = 0, own;                     \
             own = taken + team.lane / WIDTH, taken < count; taken += STEPS * ABREAST)

INLINE bool has_entry(team_t team, chunk_t chunk) {
    return team.lane % WIDTH < chunk.length;
}

// A lane without an entry repeats the chunk's first, which costs less than a branch.
INLINE uint offset_in(team_t team, chunk_t chunk) {
    return has_entry(team, chunk) ? team.lane % WIDTH : 0;
}

INLINE index_t entry_in(team_t team, chunk_t chunk) {
    return chunk.begin + offset_in(team, chunk);
}
)CL"
