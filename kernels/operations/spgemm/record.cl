#pragma once
#include "column_index.cl"
#include "scatter_map.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_record{
.needs = {spgemm_column_index, spgemm_scatter_map},
.constants = "CHUNK_WIDTH SLOTS",
.text = R"CL(
#line 10 "kernels/operations/spgemm/record.cl"
// Writes a plan's scatter map: a sub-group per task.

#if STEPS != 1
#error find_places is called for one column at a time
#endif

// Runs twice. Without `stored_chunks`, it writes the tasks and counts their chunks and products.
// The second time those counts have been scanned, and it writes the chunks.
KERNEL void record_chunks(INDICES(a), INDICES(b), PATTERN(c), TASKS, SCATTER_MAP()) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_INDICES(a);
    DECLARE_INDICES(b);
    DECLARE_PATTERN(c);
    FOR_EACH_TASK (number, task_count) {
        const task_t task = open_task(number, task_count, pieces, row_count, rows, a, c);
        const index_t length = task.own.length != 0 ? whole_row(a, task.row).length : 0;
        index_t written = stored_chunks ? chunk_offsets[number] : 0, products = 0;
        for (index_t first = 0; first < length; first += LANES) {
            const index_t k = first + sg.lane;
            run_t run = {0, 0};
            if (k < length)
                run = run_for(a, b, task.row, task.a_begin + k, number < task_count - row_count,
                              c.columns[task.own.begin],
                              c.columns[task.own.begin + task.own.length - 1]);
            const walk_t walk = start_walk(sg, run);
            for (index_t done = 0; stored_chunks && done < run.length; done += CHUNK_WIDTH) {
                const stored_chunk_t stored = {
                    run.begin + done, k * 256 + min(run.length - done, (index_t)CHUNK_WIDTH)};
                stored_chunks[written + walk.next + done / CHUNK_WIDTH] = stored;
            }
            written += walk.total, products += run.length;
        }
        products = lane_inclusive_scan(sg, products);
        if (!stored_chunks && sg.lane == LANES - 1)
            tasks[number] = task, chunk_offsets[number] = written, place_offsets[number] = products;
    }
}

// Writes each product's place in its task's accumulator.
KERNEL void record_places(INDICES(a), INDICES(b), PATTERN(c), SCATTER_MAP()) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_INDICES(a);
    DECLARE_INDICES(b);
    local chunk_t all_chunks[SUB_GROUPS][LANES];
    local column_set_t tables[SUB_GROUPS][SLOTS];
    local chunk_t* const chunks = all_chunks[sg.id];
    FOR_EACH_TASK (number, task_count) {
        const run_t own = tasks[number].own;
        if (own.length == 0) continue;
        lane_barrier(sg);
        const column_index_t index =
            build_index(sg, c_columns + own.begin, own.length, tables[sg.id]);
        global place_t* to = places + place_offsets[number];
        const index_t end = chunk_offsets[number + 1];
        for (index_t first = chunk_offsets[number]; first < end; first += LANES) {
            const chunk_t blank = {0};
            const uint count =
                stage_chunks(sg, stored_chunk_at(sg, stored_chunks, first, end), blank, chunks);
            for (uint i = sg.lane / CHUNK_WIDTH; i < LANES; i += CHUNKS_PER_STEP) {
                if (!has_entry(sg, chunks[i])) continue;
                const index_t k =
                    tasks[number].a_begin + stored_chunks[first + i].k_and_length / 256;
                const index_t named = left_column(a, tasks[number].row, k);
                index_t column = right_column(b, named, entry_in(sg, chunks[i])), place;
                find_places(&index, &column, &place);
                to[chunks[i].tag + sg.lane % CHUNK_WIDTH] = place;
            }
            to += count;
        }
    }
}
)CL"};
}
