#pragma once
#include "walk.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_tasks{
.needs = {spgemm_walk},
.constants = "ACCUMULATOR_SIZE CHUNK_WIDTH IN_GLOBAL_MEMORY",
.text = R"CL(
#line 9 "kernels/operations/spgemm/tasks.cl"
// A task of the numeric phase is a row of C of up to ACCUMULATOR_SIZE entries, or a piece of a
// longer row. One sub-group takes it, and sums its entries in an accumulator in local memory, or
// with IN_GLOBAL_MEMORY in C itself.

// The tasks are the listed pieces, and then those of `row_count` rows that have no pieces. Without
// a list of `rows`, these are the first rows.
#define TASKS                                                                                      \
    global const uint *piece_count, global const index_t *pieces, uint row_count,                  \
        global const index_t *rows
#define TASK_COUNT ((pieces ? *piece_count : 0) + row_count)

typedef struct __attribute__((aligned(16))) {
    index_t row, a_begin;
    run_t own; // of C. Empty if there is nothing to do
} task_t;
CHECK_SIZE(task_t, 4 * sizeof(index_t));

INLINE task_t open_task(uint number, uint count, global const index_t* pieces, uint row_count,
                        global const index_t* rows, matrix_t a, matrix_t c) {
    task_t task;
    if (number < count - row_count) {
        global const index_t* const piece = pieces + 3 * (ulong)number;
        task.row = piece[0], task.own.begin = piece[1], task.own.length = piece[2];
    } else {
        number -= count - row_count;
        task.row = rows ? rows[number] : number;
        task.own = whole_row(c, task.row);
        if (task.own.length > ACCUMULATOR_SIZE) task.own.length = 0;
    }
    task.a_begin = a.row_offsets[task.row];
    return task;
}

// What entry `k`, in `row` of A, brings to a task. For a piece, that is between two columns.
INLINE run_t run_for(matrix_t a, matrix_t b, index_t row, index_t k, bool is_piece, index_t low,
                     index_t high) {
    const index_t named = left_column(a, row, k);
    const run_t run = whole_row(b, named);
    return is_piece ? between(b, named, run, low, high) : run;
}

#if IN_GLOBAL_MEMORY
#define SUMS global
#define order_sums lane_global_barrier
#else
#define SUMS local
#define order_sums lane_barrier
#endif

// *sum += factor * term, for the chunks of one step. The lanes of a chunk have different columns,
// and the chunks take turns. So no sum is atomic, and each entry of C gets its products in the
// order of A's columns, on every run.
INLINE void add_step(sub_group_t sg, bool is_live, value_t factor, value_t term,
                     SUMS value_t* sum) {
    UNROLLED_UNLESS_BARRIERS for (uint turn = 0; turn < CHUNKS_PER_STEP; ++turn) {
        if (is_live && turn == sg.lane / CHUNK_WIDTH) *sum = multiply_add(factor, term, *sum);
        order_sums(sg);
    }
}

// Runs the body for each of a task's entries, a lane each. Most tasks are short.
#define FOR_EACH_PLACE(i, length) NOT_UNROLLED for (index_t i = sg.lane; i < (length); i += LANES)
)CL"};
}
