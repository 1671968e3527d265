#pragma once
#include "column_index.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_accumulate{
.needs = {spgemm_column_index},
.constants = "ACCUMULATOR_SIZE IN_GLOBAL_MEMORY IS_MASKED SLOTS STEPS",
.text = R"CL(
#line 9 "kernels/operations/spgemm/accumulate.cl"
// The numeric phase for rows that are not merged: c(i, :) is the sum of a(i, k) b(k, :), with a
// sub-group per task. The columns of C are known, and products outside them are dropped, so they
// may be those of a mask.
//
// On the H100 this is bound by the issue of instructions, about 45 a step, not by memory.
// Flattening a row's products over the lanes is slower, and so is merging values a lane per row.

// With IS_MASKED, a run of B may be far longer than the task. A binary search for each of the
// task's columns, of up to about 16 loads, then costs less than a walk through the run.
INLINE bool is_searched(run_t run, const column_index_t* index) {
    return run.length / 16 > max(index->length, (index_t)LANES);
}

INLINE void add_by_searching(sub_group_t sg, matrix_t b, index_t row, run_t run, value_t factor,
                             const column_index_t* index, SUMS value_t* sums) {
    FOR_EACH_PLACE (i, index->length) {
        const index_t entry =
            first_entry_from(b, row, run.begin, run.begin + run.length - 1, index->columns[i]);
        if (right_column(b, row, entry) == index->columns[i])
            sums[i] = multiply_add(factor, right_value(b, row, entry), sums[i]);
    }
    order_sums(sg);
}

// Each lane gives a run, from the row of B that its entry names. Those follow `k`, in `row` of A.
INLINE void add_by_walking(sub_group_t sg, local chunk_t* chunks, matrix_t a, matrix_t b,
                           index_t row, index_t k, run_t run, value_t factor,
                           const column_index_t* index, SUMS value_t* sums) {
    walk_t walk = start_walk(sg, run);
    walk.factor = factor;
    FOR_EACH_ROUND (own, walk, chunks) {
        index_t columns[STEPS], places[STEPS];
        value_t terms[STEPS];
        chunk_t chunk[STEPS];
        FOR_EACH_STEP (j) {
            chunk[j] = chunks[own + j * CHUNKS_PER_STEP];
            const index_t entry = entry_in(sg, chunk[j]);
            const index_t named = left_column(a, row, k + chunk[j].tag);
            columns[j] = right_column(b, named, entry);
            terms[j] = right_value(b, named, entry);
        }
        find_places(index, columns, places);
        FOR_EACH_STEP (j) {
            const bool is_live = has_entry(sg, chunk[j]) && places[j] != NO_INDEX;
            add_step(sg, is_live, chunk[j].factor, terms[j], sums + places[j]);
        }
    }
}

KERNEL void sum_products(OPERAND(a), OPERAND(b), PATTERN(c), TASKS,
                         global value_t* c_values ARGUMENTS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_OPERAND(a);
    DECLARE_OPERAND(b);
    DECLARE_PATTERN(c);
    local chunk_t all_chunks[SUB_GROUPS][LANES];
    local value_t all_sums[SUB_GROUPS][ACCUMULATOR_SIZE];
    local column_set_t tables[SUB_GROUPS][SLOTS];
    local chunk_t* const chunks = all_chunks[sg.id];
    const uint tasks = TASK_COUNT;

    FOR_EACH_TASK (number, tasks) {
        const task_t task = open_task(number, tasks, pieces, row_count, rows, a, c);
        if (task.own.length == 0) continue;
#if IN_GLOBAL_MEMORY
        global value_t* const sums = c_values + task.own.begin;
#else
        local value_t* const sums = all_sums[sg.id];
#endif
        const index_t a_end = a.row_offsets[task.row + 1];
        FOR_EACH_PLACE (i, task.own.length) sums[i] = ZERO;
        order_sums(sg);
        const column_index_t index =
            build_index(sg, c.columns + task.own.begin, task.own.length, tables[sg.id]);

        for (index_t k = task.a_begin; k < a_end; k += LANES) {
            run_t run = {0, 0};
            value_t factor = ZERO;
            if (k + sg.lane < a_end) {
                factor = left_value(a, task.row, k + sg.lane);
                run = run_for(a, b, task.row, k + sg.lane, number < tasks - row_count, index.low,
                              index.high);
            }
#if IS_MASKED
            // The runs between searched ones are walked together, which keeps the order of the
            // sums.
            for (uint from = 0; from < LANES;) {
                const uint to =
                    lane_least(sg, sg.lane >= from && is_searched(run, &index) ? sg.lane : LANES);
                const run_t walked = {run.begin, sg.lane >= from && sg.lane < to ? run.length : 0};
                add_by_walking(sg, chunks, a, b, task.row, k, walked, factor, &index, sums);
                if (to == LANES) break;
                const run_t searched = {lane_shuffle_index(sg, run.begin, to),
                                        lane_shuffle_index(sg, run.length, to)};
                add_by_searching(sg, b, left_column(a, task.row, k + to), searched,
                                 lane_shuffle_value(sg, factor, to), &index, sums);
                from = to + 1;
            }
#else
            add_by_walking(sg, chunks, a, b, task.row, k, run, factor, &index, sums);
#endif
        }
        if (!IN_GLOBAL_MEMORY)
            FOR_EACH_PLACE (i, task.own.length) c_values[task.own.begin + i] = sums[i];
        lane_barrier(sg); // PoCL miscompiles an uneven loop that ends where `continue` does
    }
}
)CL"};
}
