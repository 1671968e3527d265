#pragma once
#include "operands.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_walk{
.needs = {spgemm_operands},
.constants = "CHUNK_WIDTH STEPS WITH_FACTORS",
.text = R"CL(
#line 9 "kernels/operations/spgemm/walk.cl"
// How a sub-group visits all products of a row of C, however uneven the rows of B are.
//
// Each lane gives a run of B. The runs are cut into *chunks* of up to CHUNK_WIDTH entries, which
// are staged in local memory, LANES at a time. In a *step*, the sub-group takes CHUNKS_PER_STEP
// chunks side by side, with a lane for each entry. STEPS steps are unrolled together, so that their
// loads overlap.

#define CHUNKS_PER_STEP (LANES / CHUNK_WIDTH)
#define FOR_EACH_STEP(j) UNROLLED for (uint j = 0; j < STEPS; ++j)

typedef struct __attribute__((aligned(WITH_FACTORS ? 16 : 8))) {
#if WITH_FACTORS
    value_t factor; // the entry of A that multiplies the chunk
#endif
    index_t begin;
    ushort length, tag; // in a walk, the tag is the lane that gave the run
} chunk_t;

typedef struct {
    run_t rest;    // of this lane's run, what is not staged yet
    index_t next;  // the number of the first chunk of the rest
    index_t total; // of all lanes
    value_t factor;
} walk_t;

// Numbers the chunks of all lanes' runs, by a scan.
INLINE walk_t start_walk(sub_group_t sg, run_t run) {
    const index_t own = (run.length + CHUNK_WIDTH - 1) / CHUNK_WIDTH,
                  end = lane_inclusive_scan(sg, own);
    const walk_t walk = {run, end - own, lane_shuffle_index(sg, end, LANES - 1)};
    return walk;
}

// Stages the LANES chunks from number `first`, and returns how many of them are not padding.
INLINE uint stage_next_chunks(sub_group_t sg, walk_t* walk, index_t first, local chunk_t* chunks) {
    const uint count = min(walk->total - first, (index_t)LANES);
    chunk_t chunk = {.tag = sg.lane};
#if WITH_FACTORS
    chunk.factor = walk->factor;
#endif
    lane_barrier(sg);
    NOT_UNROLLED for (; walk->rest.length != 0 && walk->next - first < LANES; ++walk->next) {
        chunk.begin = walk->rest.begin, chunk.length = min(walk->rest.length, (index_t)CHUNK_WIDTH);
        chunks[walk->next - first] = chunk;
        walk->rest.begin += chunk.length, walk->rest.length -= chunk.length;
    }
    lane_barrier(sg);
    if (STEPS * CHUNKS_PER_STEP > 1) {
        if (sg.lane >= count) chunk = chunks[0], chunk.length = 0, chunks[sg.lane] = chunk;
        lane_barrier(sg);
    }
    return count;
}

// Runs the body for each STEPS steps. `own` is this lane's chunk in the first of them.
#define FOR_EACH_ROUND(own, walk, chunks)                                                          \
    for (index_t first = 0; first < walk.total; first += LANES)                                    \
        for (uint count = stage_next_chunks(sg, &walk, first, chunks), taken = 0, own;             \
             own = taken + sg.lane / CHUNK_WIDTH, taken < count; taken += STEPS * CHUNKS_PER_STEP)

INLINE bool has_entry(sub_group_t sg, chunk_t chunk) {
    return sg.lane % CHUNK_WIDTH < chunk.length;
}

// A lane without an entry repeats the chunk's first, which costs less than a branch.
INLINE uint offset_in(sub_group_t sg, chunk_t chunk) {
    return has_entry(sg, chunk) ? sg.lane % CHUNK_WIDTH : 0;
}

INLINE index_t entry_in(sub_group_t sg, chunk_t chunk) {
    return chunk.begin + offset_in(sg, chunk);
}
)CL"};
}
