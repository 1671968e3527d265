#pragma once
#include "readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file pieces{
.needs = {reader},
.constants = "TASK_LANES=1",
.text = R"CL(
#line 9 "kernels/formats/pieces.cl"
// Divides the rows of a matrix into tasks of bounded length: first the pieces of the rows that are
// longer than `limit`, then every row, of which the long ones have nothing left to do. A second
// kernel joins each long row's pieces, in order.

// `piece_count` has the number of pieces and the limit.
#define PIECES                                                                                     \
    ulong2 piece_count, global const index_t *restrict piece_offsets,                              \
        global const index_t *restrict piece_rows

// About the root of a very long row's length, so that joining takes no longer than a piece.
INLINE index_t piece_length(index_t length, index_t limit) {
    return max(limit, (index_t)1 << (8 * sizeof(index_t) - clz(length)) / 2);
}

KERNEL void count_pieces(ulong n, global const index_t* row_offsets, ulong limit,
                         global index_t* counts) {
    FOR_EACH (row, n) {
        const index_t length = row_offsets[row + 1] - row_offsets[row];
        counts[row] = length > limit ? (length - 1) / piece_length(length, limit) + 1 : 0;
    }
}

typedef struct {
    row_t row;
    index_t begin, end;
    bool is_piece, is_idle;
} task_t;

INLINE task_t open_task(matrix_t a, index_t number, ulong2 count, global const index_t* offsets,
                        global const index_t* rows) {
    const index_t pieces = count.s0, limit = count.s1;
    task_t task;
    task.is_piece = number < pieces;
    task.row = open_row(a, task.is_piece ? rows[number] : number - pieces);
    task.is_idle = !task.is_piece && task.row.length > limit;
    task.begin = 0, task.end = task.row.length;
    if (task.is_piece) {
        const index_t length = piece_length(task.row.length, limit);
        task.begin = (number - offsets[task.row.number]) * length;
        task.end = min(task.begin + length, task.row.length);
    }
    return task;
}
#define OPEN_TASK(a, number) open_task(a, number, piece_count, piece_offsets, piece_rows)

// Runs the body for every entry. TASK_LANES work-items share a task, and `n` counts them all.
#define FOR_EACH_STORED(a, task, k, n)                                                             \
    FOR_EACH (item, n)                                                                             \
        for (task_t task = OPEN_TASK(a, item / TASK_LANES); !task.is_idle; task.is_idle = true)    \
            for (index_t k = task.begin + item % TASK_LANES; k < task.end; k += TASK_LANES)
)CL"};
}
