#pragma once
#include "pieces.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spmm{
.needs = {pieces},
.constants = "ACROSS IN_ORDER IS_FULL ONE_PANEL PACKED_C PACKS PACK_SIZE RELAXES SPLIT",
.text = R"CL(
#line 9 "kernels/formats/spmm.cl"
// C = alpha A B + beta C for A in any format. SPLIT x ACROSS lanes share a task and a panel of
// columns: each takes every SPLIT-th entry, STEPS at a time, and PACKS packs of PACK_SIZE columns.
//
// A dense operand comes with its offset and the distances between its rows and its columns. B is
// row-major, in packs that are aligned. So is C if PACKED_C. IS_FULL: the columns fill the panels.
//
// On the H100 this is bound by the L1 cache's rate of requests and by waiting, not by memory.
// Staging A in local memory gains a sixth on rows of 81 entries, and loses on all shorter ones.
// Wide loads of A, staggered packs, prefetching, tiles of a grid's rows and larger groups gain
// nothing in the mean. Letting rows share their loads of B gains a fifth, but only if they have the
// same columns.

#define DENSE(qualifier, name)                                                                     \
    global qualifier value_t *restrict name, ulong name##_offset, ulong2 name##_steps
#define STEPS 2
#define PANEL (ACROSS * PACKS * PACK_SIZE)
#define FOR_EACH_SUM                                                                               \
    UNROLLED for (uint p = 0; p < PACKS; ++p) UNROLLED for (uint i = 0; i < PACK_SIZE; ++i)
// How far pack p of a lane is from its first.
#define FURTHER(p) ((p)*ACROSS * PACK_SIZE)
#define EXISTS(p, left) (IS_FULL != 0 || FURTHER(p) < (left))

typedef struct __attribute__((aligned(PACK_SIZE * sizeof(value_t)))) {
    value_t at[PACK_SIZE];
} pack_t;

INLINE value_t updated(value_t alpha, value_t sum, value_t beta, global const value_t* old) {
    sum = multiply(alpha, sum);
    return is_zero(beta) ? sum : multiply_add(beta, *old, sum);
}

// `b` points to the lane's first column, from which `left` columns are left. Packs past them repeat
// the first.
INLINE void sum_task(matrix_t a, task_t task, uint part, global const value_t* b, uint b_pitch,
                     uint left, pack_t* sum) {
    NOT_UNROLLED for (index_t first = task.begin + part; first < task.end; first += STEPS * SPLIT) {
        index_t column[STEPS];
        value_t value[STEPS];
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            const index_t k = min(first + j * SPLIT, task.end - 1); // cheaper than a branch
            column[j] = column_at(a, task.row, k);
            value[j] = a.values[slot_at(a, task.row, k)];
        }
        pack_t from_b[STEPS][PACKS];
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            global const value_t* const line = b + (ulong)column[j] * b_pitch;
            UNROLLED for (uint p = 0; p < PACKS; ++p) {
                const uint further = EXISTS(p, left) ? FURTHER(p) : 0;
                from_b[j][p] = *(global const pack_t*)(line + further);
            }
        }
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            const bool counts = j == 0 || first + j * SPLIT < task.end;
            FOR_EACH_SUM sum[p].at[i] =
                counts ? multiply_add(value[j], from_b[j][p].at[i], sum[p].at[i]) : sum[p].at[i];
        }
    }
}

INLINE void update_pack(value_t alpha, pack_t sum, value_t beta, global value_t* to, ulong step) {
    UNROLLED for (uint i = 0; i < PACK_SIZE; ++i) {
        sum.at[i] = updated(alpha, sum.at[i], beta, to + i * step);
        if (!PACKED_C) to[i * step] = sum.at[i];
    }
    if (PACKED_C) *(global pack_t*)to = sum;
}

// RELAXES makes the product a step of a smoother, on interleaved blocks and whole rows. See the
// host's smoothing_step. `at` is the pack's place in each block.
#if RELAXES
#define RELAXATION_PARAMETERS                                                                      \
    , CONST_VECTOR(side), global const value_t *restrict gains, global const value_t *restrict old
#else
#define RELAXATION_PARAMETERS
#endif

INLINE pack_t relaxed(real_t gain, pack_t sum, real_t keep, ulong at, index_t row,
                      global const value_t* x, global const value_t* side,
                      global const value_t* gains, global const value_t* old) {
    const pack_t wanted = *(global const pack_t*)(side + at);
    UNROLLED for (uint i = 0; i < PACK_SIZE; ++i) sum.at[i] = wanted.at[i] - sum.at[i];
    if (!gains) return sum;
    const pack_t now = *(global const pack_t*)(x + at);
    pack_t change = now;
    if (old) {
        const pack_t before = *(global const pack_t*)(old + at);
        UNROLLED for (uint i = 0; i < PACK_SIZE; ++i) change.at[i] -= before.at[i];
    }
    UNROLLED for (uint i = 0; i < PACK_SIZE; ++i) {
        sum.at[i] = now.at[i] + keep * change.at[i] + gain * multiply(gains[row], sum.at[i]);
    }
    return sum;
}

// `work` has the tasks that a work-item takes in turn, and the groups of a panel. With IN_ORDER,
// the rows are taken as `order` lists them.
KERNEL void spmm(ulong2 work, MATRIX, PIECES, global const index_t* restrict order, ulong cols,
                 value_t alpha, DENSE(const, b), value_t beta, DENSE(, c),
                 global value_t* restrict piece_sums RELAXATION_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_MATRIX(a);
    const uint slot = sg.id * LANES + sg.lane, part = slot / ACROSS % SPLIT;
    const uint panel = ONE_PANEL ? 0 : (uint)get_group_id(0) / (uint)work.s1;
    const uint repeats = GROUP_SIZE == 1 ? work.s0 : 1;
    const index_t first_batch = ((uint)get_group_id(0) - panel * (uint)work.s1) * (index_t)repeats;
    const uint column = panel * PANEL + slot % ACROSS * PACK_SIZE,
               left = sub_sat((uint)cols, column);
    b += b_offset + column;

    NOT_UNROLLED for (uint turn = 0; turn < repeats; ++turn) {
        const index_t number =
            (first_batch + turn) * (GROUP_SIZE / ACROSS / SPLIT) + slot / ACROSS / SPLIT;
        const index_t tasks = piece_count.s0 + size.s0;
        index_t taken = min(number, tasks - 1);
        if (IN_ORDER && taken >= piece_count.s0)
            taken = piece_count.s0 + order[taken - piece_count.s0];
        const task_t task = OPEN_TASK(a, taken);
        const bool works = number < tasks && !task.is_idle && EXISTS(0, left);
        pack_t sum[PACKS];
        FOR_EACH_SUM sum[p].at[i] = ZERO;
        if (works) sum_task(a, task, part, b, b_steps.s0, left, sum);
        OVER_LANES for (uint step = ACROSS; step < ACROSS * SPLIT; step *= 2) {
            FOR_EACH_SUM sum[p].at[i] =
                add(sum[p].at[i], lane_shuffle_value(sg, sum[p].at[i], sg.lane ^ step));
        }

        const ulong step = PACKED_C ? 1 : c_steps.s1;
        UNROLLED for (uint p = 0; p < PACKS; ++p) {
            if (!EXISTS(p, left) || !works || part != 0) continue;
            const uint own = column + FURTHER(p);
            global value_t* const to = c + c_offset + task.row.number * c_steps.s0 + own * step;
#if RELAXES
            *(global pack_t*)to =
                relaxed(real_part(alpha), sum[p], real_part(beta), task.row.number * cols + own,
                        task.row.number, b - column, side + side_view.s0, gains, old);
#else
            if (task.is_piece)
                *(global pack_t*)(piece_sums + number * cols + own) = sum[p];
            else
                update_pack(alpha, sum[p], beta, to, step);
#endif
        }
    }
}

// A work-item per piece and column. That of a row's first piece adds them all.
KERNEL void join_products(ulong n, PIECES, ulong cols, value_t alpha, value_t beta, DENSE(, c),
                          global const value_t* restrict piece_sums) {
    enum { IN_FLIGHT = 8 };
    FOR_EACH (i, n) {
        const index_t first = i / cols, column = i - first * cols, row = piece_rows[first];
        if (piece_offsets[row] != first) continue;
        const index_t end = piece_offsets[row + 1];
        value_t sum = ZERO;
        NOT_UNROLLED for (index_t piece = first; piece < end; piece += IN_FLIGHT) {
            UNROLLED for (uint j = 0; j < IN_FLIGHT; ++j) {
                const value_t part = piece_sums[min(piece + j, end - 1) * cols + column];
                sum = piece + j < end ? add(sum, part) : sum;
            }
        }
        global value_t* const to = c + c_offset + row * c_steps.s0 + column * c_steps.s1;
        *to = updated(alpha, sum, beta, to);
    }
}
)CL"};
}
