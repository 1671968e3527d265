#pragma once
#include "../formats/pieces.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file row_norms{
.needs = {pieces},
.text = R"CL(
#line 8 "kernels/operations/row_norms.cl"
// The norm of each row: a work-item per task, and then one per long row, whose norm is that of its
// pieces' norms.

enum { ONE_NORM, TWO_NORM, INFINITY_NORM };

// The 2-norm is kept as largest * sqrt(sum), which neither overflows nor underflows on the way.
typedef struct {
    real_t largest, sum;
} norm_t;

INLINE norm_t with_size(uint kind, norm_t norm, real_t size) {
    const bool is_larger = size > norm.largest || isnan(size);
    if (kind == ONE_NORM) norm.sum += size;
    if (kind == TWO_NORM && size != 0) {
        const real_t smaller = is_larger ? norm.largest : size;
        const real_t ratio = size == norm.largest ? 1 : smaller / (is_larger ? size : norm.largest);
        norm.sum = is_larger ? 1 + norm.sum * ratio * ratio : norm.sum + ratio * ratio;
    }
    if (is_larger) norm.largest = size;
    return norm;
}

INLINE real_t finished(uint kind, norm_t norm) {
    return kind == ONE_NORM   ? norm.sum
           : kind == TWO_NORM ? norm.largest * sqrt(norm.sum)
                              : norm.largest;
}

KERNEL void task_norms(ulong n, MATRIX, PIECES, uint kind, global real_t* piece_norms,
                       global real_t* norms) {
    DECLARE_MATRIX(a);
    FOR_EACH (number, n) {
        const task_t task = OPEN_TASK(a, number);
        if (task.is_idle) continue;
        norm_t norm = {0, 0};
        NOT_UNROLLED for (index_t k = task.begin; k < task.end; ++k) {
            norm = with_size(kind, norm, magnitude(values[slot_at(a, task.row, k)]));
        }
        *(task.is_piece ? piece_norms + number : norms + task.row.number) = finished(kind, norm);
    }
}

KERNEL void join_norms(ulong n, PIECES, uint kind, global const real_t* piece_norms,
                       global real_t* norms) {
    FOR_EACH (first, n) {
        const index_t row = piece_rows[first];
        if (piece_offsets[row] != first) continue;
        norm_t norm = {0, 0};
        NOT_UNROLLED for (index_t piece = first; piece < piece_offsets[row + 1]; ++piece) {
            norm = with_size(kind, norm, piece_norms[piece]);
        }
        norms[row] = finished(kind, norm);
    }
}
)CL"};
}
