#pragma once
#include "merge_codes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_merge{
.needs = {spgemm_merge_codes},
.constants = "MERGED_ROWS STAGED_CODES",
.text = R"CL(
#line 9 "kernels/operations/spgemm/merge.cl"
// The symbolic phase for short rows of C: a lane per row merges the sorted rows of B, whose heads
// stay in registers.

typedef struct {
    index_t row[MERGED_ROWS], entry[MERGED_ROWS], end[MERGED_ROWS],
        head[MERGED_ROWS]; // the head is a column, or NO_INDEX at the end
    uint passed;           // in each merged row's digit, how many entries were passed
} merge_t;

INLINE void read_head(merge_t* merge, matrix_t b, uint w) {
    merge->head[w] = merge->entry[w] < merge->end[w]
                         ? right_column(b, merge->row[w], merge->entry[w])
                         : NO_INDEX;
}

// Returns whether the row is short. If not, the merge is empty.
INLINE bool start_merge(merge_t* merge, index_t number, run_t left, matrix_t a, matrix_t b) {
    const bool is_short =
        open_merged_rows(number, left, a, b, merge->row, merge->entry, merge->end);
    FOR_EACH_MERGED_ROW (w) {
        if (!is_short) merge->end[w] = 0;
        read_head(merge, b, w);
    }
    merge->passed = 0;
    return is_short;
}

// Passes the next column, and returns its code, or 0 at the end.
INLINE uint next_code(merge_t* merge, matrix_t b) {
    index_t column = NO_INDEX;
    FOR_EACH_MERGED_ROW (w) column = min(column, merge->head[w]);
    if (column == NO_INDEX) return 0;
    uint meeting = 0;
    FOR_EACH_MERGED_ROW (w) {
        const bool meets = merge->head[w] == column;
        meeting |= (uint)meets << DIGIT_BITS * w;
        merge->entry[w] += meets;
        if (meets) merge->head[w] = NO_INDEX;
        if (meets && merge->entry[w] < merge->end[w])
            merge->head[w] = right_column(b, merge->row[w], merge->entry[w]);
    }
    merge->passed += meeting;
    return merge->passed & meeting * LONGEST_MERGED_ROW;
}

// Writes the lengths of the short rows, and lists the others in `next`.
KERNEL void count_by_merging(ulong rows, INDICES(a), INDICES(b), global uint* counters, LIST(next),
                             global index_t* lengths) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_INDICES(a);
    DECLARE_INDICES(b);
    FOR_EACH (row, IN_WHOLE_GROUPS(rows)) {
        merge_t merge;
        const bool is_short = start_merge(&merge, row, row_if_any(a, row, rows), a, b);
        index_t length = 0;
        while (next_code(&merge, b) != 0) ++length;
        if (row < rows) lengths[row] = length;

        const lane_mask others = lane_ballot(sg, !is_short);
        uint place = 0;
        if (sg.lane == 0 && others != 0) place = atomic_add(&LENGTH_OF(next), popcount(others));
        place = lane_shuffle(sg, place, 0) + popcount(others & lanes_below(sg.lane));
        if (!is_short) next[place] = row;
    }
}

// Writes the code of each entry of the short rows. Scattered writes are slow, so lanes collect
// STAGED_CODES codes each in local memory, and the sub-group writes them out together.
KERNEL void code_by_merging(ulong rows, INDICES(a), INDICES(b), global const index_t* c_offsets,
                            global code_t* codes) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_INDICES(a);
    DECLARE_INDICES(b);
    local uint stages[SUB_GROUPS][LANES][STAGED_CODES + 1];
    local run_t runs[SUB_GROUPS][LANES];
    FOR_EACH (row, IN_WHOLE_GROUPS(rows)) {
        run_t run = {row < rows ? c_offsets[row] : 0, 0};
        merge_t merge;
        start_merge(&merge, row, row_if_any(a, row, rows), a, b);
        uint code = next_code(&merge, b);
        while (lane_ballot(sg, code != 0) != 0) {
            run.begin += run.length;
            for (run.length = 0; run.length < STAGED_CODES && code != 0;
                 code = next_code(&merge, b))
                stages[sg.id][sg.lane][run.length++] = code;
            runs[sg.id][sg.lane] = run;
            lane_barrier(sg);
            for (uint i = sg.lane; i < STAGED_CODES * LANES; i += LANES) {
                const run_t staged = runs[sg.id][i / STAGED_CODES];
                if (i % STAGED_CODES < staged.length)
                    codes[staged.begin + i % STAGED_CODES] =
                        stages[sg.id][i / STAGED_CODES][i % STAGED_CODES];
            }
            lane_barrier(sg);
        }
    }
}
)CL"};
}
