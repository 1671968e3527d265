R"CL(
#line 3 "kernels/operations/spmm.cl"
// C = alpha A B + beta C for A in any format. LANES_PER_ROW lanes share a task and a panel of
// columns. Each lane sums PACKS packs of PACK_SIZE columns, with STEPS entries under way at once.
//
// A dense operand comes with its offset and the distances between its rows and its columns. If
// PACK_SIZE is more than 1, B's rows are contiguous and aligned to it, and so are C's if PACKED_C.

#define DENSE(qualifier, name)                                                                     \
    global qualifier value_t *restrict name, ulong name##_offset, ulong2 name##_steps
#define PANEL (LANES_PER_ROW * PACKS * PACK_SIZE)

typedef struct __attribute__((aligned(PACK_SIZE * sizeof(value_t)))) {
    value_t at[PACK_SIZE];
} pack_t;

INLINE value_t updated(value_t alpha, value_t sum, value_t beta, global const value_t* old) {
    sum = multiply(alpha, sum);
    return is_zero(beta) ? sum : multiply_add(beta, *old, sum);
}

// `work` has the batches of tasks that a group takes, and the groups of a panel.
KERNEL void spmm(ulong2 work, MATRIX, PIECES, ulong cols, value_t alpha, DENSE(const, b),
                 value_t beta, DENSE(, c), global value_t* restrict piece_sums) {
    DECLARE_MATRIX(a);
    enum { BATCH = GROUP_SIZE / LANES_PER_ROW };
    const uint panel = (uint)get_group_id(0) / (uint)work.s1;
    const index_t first_batch = ((uint)get_group_id(0) - panel * (uint)work.s1) * (index_t)work.s0;
    const uint first_column = panel * PANEL + (uint)get_local_id(0) % LANES_PER_ROW * PACK_SIZE;
    if (first_column >= cols) return;
    // Packs past the last column repeat the first.
#define COLUMN(p) (first_column + (p)*LANES_PER_ROW * PACK_SIZE)
#define IS_INSIDE(p) (IS_FULL || (p) == 0 || COLUMN(p) < (uint)cols)
    const ulong b_row_step = B_BY_ROW ? b_steps.s0 : 1, b_column_step = B_BY_ROW ? 1 : b_steps.s1;
    b += b_offset + first_column * b_column_step;

    NOT_UNROLLED for (index_t batch = first_batch; batch < first_batch + (index_t)work.s0; ++batch) {
        const index_t number = batch * BATCH + (uint)get_local_id(0) / LANES_PER_ROW;
        if (number >= (index_t)(piece_count.s0 + size.s0)) return;
        const task_t task = OPEN_TASK(a, number);
        if (task.is_idle) continue;

        pack_t sum[PACKS];
#define FOR_EACH_SUM UNROLLED for (uint p = 0; p < PACKS; ++p) UNROLLED for (uint i = 0; i < PACK_SIZE; ++i)
        FOR_EACH_SUM sum[p].at[i] = ZERO;
#if READS_CSR && PACKED_A
        const index_t begin = task.row.start + task.begin, end = task.row.start + task.end;
        NOT_UNROLLED for (index_t first = begin / STEPS * STEPS; first < end; first += STEPS) {
            PACK(index_t, STEPS) column;
            PACK(value_t, STEPS) value;
            if (first + STEPS <= (index_t)size.s1) {
                LOAD_PACK(load_words, columns + first, column);
                LOAD_PACK(load_words, values + first, value);
            } else {
                UNROLLED for (uint j = 0; j < STEPS; ++j) {
                    column.at[j] = columns[min(first + j, end - 1)];
                    value.at[j] = values[min(first + j, end - 1)];
                }
            }
#else
        const index_t begin = task.begin, end = task.end;
        NOT_UNROLLED for (index_t first = begin; first < end; first += STEPS) {
            PACK(index_t, STEPS) column;
            PACK(value_t, STEPS) value;
            UNROLLED for (uint j = 0; j < STEPS; ++j) {
                const index_t k = min(first + j, end - 1);
                column.at[j] = column_at(a, task.row, k);
                value.at[j] = values[slot_at(a, task.row, k)];
            }
#endif
            pack_t from_b[STEPS][PACKS];
            UNROLLED for (uint j = 0; j < STEPS; ++j) {
                global const value_t* const line = b + (ulong)column.at[j] * (uint)b_row_step;
                UNROLLED for (uint p = 0; p < PACKS; ++p) {
                    const uint further = IS_INSIDE(p) ? p * LANES_PER_ROW * PACK_SIZE : 0;
#if GUARDED
                    if (first + j - begin < end - begin)
#endif
                    from_b[j][p] = *(global const pack_t*)(line + further * b_column_step);
                }
            }
            UNROLLED for (uint j = 0; j < STEPS; ++j) {
                const bool counts = first + j - begin < end - begin;
                FOR_EACH_SUM sum[p].at[i] =
                    counts ? multiply_add(value.at[j], from_b[j][p].at[i], sum[p].at[i]) : sum[p].at[i];
            }
        }

        UNROLLED for (uint p = 0; p < PACKS; ++p) {
            if (!IS_INSIDE(p)) break;
            if (task.is_piece) {
                *(global pack_t*)(piece_sums + number * cols + COLUMN(p)) = sum[p];
                continue;
            }
            const ulong step = PACKED_C ? 1 : c_steps.s1;
            global value_t* const to = c + c_offset + task.row.number * c_steps.s0 + COLUMN(p) * step;
            UNROLLED for (uint i = 0; i < PACK_SIZE; ++i) {
                sum[p].at[i] = updated(alpha, sum[p].at[i], beta, to + i * step);
                if (!PACKED_C) to[i * step] = sum[p].at[i];
            }
            if (PACKED_C) *(global pack_t*)to = sum[p];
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
)CL"
