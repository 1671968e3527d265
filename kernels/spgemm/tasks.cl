R"CL(
#line 3 "kernels/spgemm/tasks.cl"
// A team's task is a row of C of up to ROOM entries, or a piece of a longer one.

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

INLINE task_t open_task(uint number, uint count, global const index_t* pieces, uint row_count,
                        global const index_t* rows, pattern_t a, pattern_t c) {
    task_t task;
    if (number < count - row_count) {
        global const index_t* const piece = pieces + 3 * (ulong)number;
        task.row = piece[0], task.own.begin = piece[1], task.own.length = piece[2];
    } else {
        number -= count - row_count;
        task.row = rows ? rows[number] : number;
        task.own = whole_row(c, task.row);
        if (task.own.length > ROOM) task.own.length = 0;
    }
    task.a_begin = a.offsets[task.row];
    return task;
}

// What entry `k` of A brings to a task. For a piece, that is between two columns.
INLINE run_t run_for(pattern_t a, pattern_t b, index_t k, bool is_piece, index_t low,
                     index_t high) {
    const run_t run = whole_row(b, a.columns[k]);
    return is_piece ? between(b, run, low, high) : run;
}

#if IN_GLOBAL_MEMORY
#define SUMS global
#define order_sums lane_global_barrier
#else
#define SUMS local
#define order_sums lane_barrier
#endif

// Each entry of C gets its products in the order of A's columns. The lanes of a chunk never meet,
// so no sum is atomic; the chunks of a step take turns.
INLINE void add_step(team_t team, bool is_live, value_t factor, value_t term, SUMS value_t* sum) {
    OVER_OWN for (uint turn = 0; turn < ABREAST; ++turn) {
        if (is_live && turn == team.lane / WIDTH) *sum = multiply_add(factor, term, *sum);
        order_sums(team);
    }
}

// Runs the body for each of a task's entries, a lane each. Most tasks are short.
#define FOR_EACH_PLACE(i, length) NOT_UNROLLED for (index_t i = team.lane; i < (length); i += LANES)
)CL"
