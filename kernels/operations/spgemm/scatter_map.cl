#pragma once
#include "tasks.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_scatter_map{
.needs = {spgemm_tasks},
.constants = "ACCUMULATOR_SIZE",
.text = R"CL(
#line 9 "kernels/operations/spgemm/scatter_map.cl"
// A plan's scatter map spares its numeric phase all searching. For each task it stores the chunks
// of B that walk.cl would find, and for each of their products its place in the accumulator.

#if ACCUMULATOR_SIZE > 256
typedef ushort place_t;
#else
typedef uchar place_t;
#endif

typedef struct __attribute__((aligned(8))) {
    index_t begin;
    index_t k_and_length; // which entry of A's row is the factor, above 8 bits for the length
} stored_chunk_t;

#define SCATTER_MAP(constness)                                                                     \
    uint task_count, global constness task_t *restrict tasks,                                      \
        global constness index_t *restrict chunk_offsets,                                          \
        global constness index_t *restrict place_offsets,                                          \
        global constness stored_chunk_t *restrict stored_chunks,                                   \
        global constness place_t *restrict places

// Each lane loads one of the chunks from `first`. A lane past `end` gets an empty one.
INLINE stored_chunk_t stored_chunk_at(sub_group_t sg, global const stored_chunk_t* stored_chunks,
                                      index_t first, index_t end) {
    stored_chunk_t stored = stored_chunks[min(first + sg.lane, end - 1)];
    if (first + sg.lane >= end) stored.k_and_length &= ~(index_t)255;
    return stored;
}

// Stages the lanes' stored chunks in local memory. A chunk's tag becomes the offset of its
// products' places, and the result is the number of all their products.
INLINE uint stage_chunks(sub_group_t sg, stored_chunk_t stored, chunk_t chunk,
                         local chunk_t* chunks) {
    chunk.begin = stored.begin, chunk.length = stored.k_and_length % 256;
    const uint end = lane_inclusive_scan(sg, chunk.length);
    chunk.tag = chunk.length != 0 ? end - chunk.length : 0;
    lane_barrier(sg);
    chunks[sg.lane] = chunk;
    lane_barrier(sg);
    return lane_shuffle(sg, end, LANES - 1);
}
)CL"};
}
