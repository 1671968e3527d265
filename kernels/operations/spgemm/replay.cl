#pragma once
#include "scatter_map.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_replay{
.needs = {spgemm_scatter_map},
.constants = "ACCUMULATOR_SIZE CHUNK_WIDTH STEPS",
.text = R"CL(
#line 9 "kernels/operations/spgemm/replay.cl"
// The numeric phase by a plan's scatter map, accumulator[place] += a(i, k) b(k, j): a sub-group per
// task.

KERNEL void multiply_by_map(OPERAND(a), OPERAND(b), SCATTER_MAP(const), global value_t* c_values) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_OPERAND(a);
    DECLARE_OPERAND(b);
    local chunk_t all_chunks[SUB_GROUPS][LANES];
    local value_t all_sums[SUB_GROUPS][ACCUMULATOR_SIZE];
    local chunk_t* const chunks = all_chunks[sg.id];
    local value_t* const sums = all_sums[sg.id];

    FOR_EACH_TASK (number, task_count) {
        const task_t task = tasks[number];
        const index_t begin = chunk_offsets[number], end = chunk_offsets[number + 1];
        const index_t last_place = place_offsets[number + 1];
        index_t first_place = place_offsets[number];
        stored_chunk_t next;
        if (begin < end) next = stored_chunk_at(sg, stored_chunks, begin, end);
        FOR_EACH_PLACE (i, task.own.length) sums[i] = ZERO;

        for (index_t first = begin; first < end; first += LANES) {
            const index_t ahead = first_place + sg.lane * (LINE_BYTES / sizeof(place_t));
            if (ahead < last_place) fetch_line(places + ahead);
            const stored_chunk_t stored = next;
            const chunk_t own = {left_value(a, task.row, task.a_begin + stored.k_and_length / 256)};
            if (first + LANES < end) next = stored_chunk_at(sg, stored_chunks, first + LANES, end);
            global const place_t* const from = places + first_place;
            first_place += stage_chunks(sg, stored, own, chunks);

            const uint count = min(end - first, (index_t)LANES);
            NOT_UNROLLED for (uint taken = 0; taken < count; taken += STEPS * CHUNKS_PER_STEP) {
                chunk_t chunk[STEPS];
                value_t terms[STEPS];
                uint at[STEPS];
                FOR_EACH_STEP (j) {
                    const uint i = taken + j * CHUNKS_PER_STEP + sg.lane / CHUNK_WIDTH;
                    chunk[j] = chunks[i];
                    at[j] = from[chunk[j].tag + offset_in(sg, chunk[j])];
                    const index_t k = stored_chunks[min(first + i, end - 1)].k_and_length / 256;
                    terms[j] = right_value(b, left_column(a, task.row, task.a_begin + k),
                                           entry_in(sg, chunk[j]));
                }
                FOR_EACH_STEP (j)
                    add_step(sg, has_entry(sg, chunk[j]), chunk[j].factor, terms[j], sums + at[j]);
            }
        }
        FOR_EACH_PLACE (i, task.own.length) c_values[task.own.begin + i] = sums[i];
    }
}
)CL"};
}
