#pragma once
#include "operands.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_compress{
.needs = {spgemm_operands},
.constants = "BOTH_BY_ROW",
.text = R"CL(
#line 9 "kernels/operations/spgemm/compress.cl"
// Compresses each row of B into column sets, so that the symbolic phase has fewer entries to hash:
// a work-item per row.

// Named directly, the columns of CSR are loaded as read-only data.
#define COLUMN(row, k) (BOTH_BY_ROW ? b_columns[k] : right_column(b, row, k))

KERNEL void count_sets(ulong n, INDICES(b), global index_t* restrict counts) {
    DECLARE_INDICES(b);
    FOR_EACH (row, n) {
        index_t count = 0, previous = NO_INDEX;
        for (index_t k = b_offsets[row], end = b_offsets[row + 1]; k < end; ++k) {
            const index_t key = COLUMN(row, k) / 32;
            count += key != previous, previous = key;
        }
        counts[row] = count;
    }
}

// Scattered writes are slow, so a sub-group's sets pass through local memory as far as they fit.
KERNEL void compress_rows(ulong n, INDICES(b), global const index_t* restrict set_offsets,
                          global column_set_t* restrict sets) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_INDICES(b);
    enum { STAGED = 16 * LANES, AT_ONCE = 8 };
    local column_set_t stages[SUB_GROUPS][STAGED];
    local column_set_t* const stage = stages[sg.id];
    FOR_EACH (row, IN_WHOLE_GROUPS(n)) {
        const index_t first = set_offsets[min(row - sg.lane, n)];
        const index_t count = set_offsets[min(row - sg.lane + LANES, n)] - first;
        const index_t end = b_offsets[min(row + 1, n)];
        index_t place = set_offsets[min(row, n)] - first;
        uint bits = 0;
        NOT_UNROLLED for (index_t k = b_offsets[min(row, n)]; k < end; k += AT_ONCE) {
            index_t columns[AT_ONCE + 1];
            UNROLLED for (uint j = 0; j <= AT_ONCE; ++j) columns[j] =
                COLUMN(row, min(k + j, end - 1));
            UNROLLED for (uint j = 0; j < AT_ONCE; ++j) {
                const column_set_t set = {columns[j] / 32, bits |= bit_of(columns[j])};
                if (k + j + 1 != end && columns[j + 1] / 32 == set.key) continue;
                if (place < STAGED)
                    stage[place] = set;
                else
                    sets[first + place] = set;
                ++place, bits = 0;
            }
        }
        lane_barrier(sg);
        for (uint i = sg.lane; i < min(count, (index_t)STAGED); i += LANES)
            sets[first + i] = stage[i];
        lane_barrier(sg);
    }
}
)CL"};
}
