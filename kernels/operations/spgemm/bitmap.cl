#pragma once
#include "walk.cl"
#include "expand_sets.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_bitmap{
.needs = {spgemm_walk, spgemm_expand_sets},
.constants = "CHUNK_WIDTH STEPS",
.text = R"CL(
#line 10 "kernels/operations/spgemm/bitmap.cl"
// The symbolic phase for rows of C of any length: a work-group per row, with a dense accumulator of
// one bit for each column of a window, in local memory. The window then moves on to the next column
// that the row has.
//
// It is built with indices as its values, so that group_reduce takes them.

// With fewer entries in the row of A, some sub-groups would have no row of B to read.
#define FEW_RUNS (4 * LANES)

// For a chunk of B's `row`. NO_INDEX where the lane has no entry.
INLINE index_t load_column(sub_group_t sg, chunk_t chunk, matrix_t b, index_t row) {
    return right_column(b, row, entry_in(sg, chunk)) | (has_entry(sg, chunk) ? 0 : NO_INDEX);
}

// Sets the bits of the columns from `low`. Returns the next column after the window, or `cols`.
INLINE index_t mark_window(sub_group_t sg, local chunk_t* chunks, local uint* bitmap, uint words,
                           matrix_t a, matrix_t b, index_t row, index_t low, index_t cols) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint w = get_local_id(0); w < words; w += GROUP_SIZE) bitmap[w] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool has_windows = 32 * words < cols;
    const run_t a_row = whole_row(a, row);
    index_t next = cols;
    // Sub-groups take turns at the rows of B. If those are few, several sub-groups share each.
    const uint parts = a_row.length >= FEW_RUNS ? 1 : SUB_GROUPS, readers = SUB_GROUPS / parts;
    for (index_t first = 0; first < a_row.length; first += readers * LANES) {
        const index_t k = first + sg.lane * readers + sg.id % readers;
        run_t run = {0, 0};
        index_t named = 0;
        if (k < a_row.length) run = whole_row(b, named = left_column(a, row, a_row.begin + k));
        if (has_windows) {
            const index_t end = run.begin + run.length;
            run = between(b, named, run, low, low + 32 * words - 1);
            if (run.begin + run.length < end)
                next = min(next, right_column(b, named, run.begin + run.length));
        }
        if (parts > 1) {
            // Whole chunks, of which the first falls to a different sub-group for each run.
            const index_t part =
                (run.length + parts * CHUNK_WIDTH - 1) / (parts * CHUNK_WIDTH) * CHUNK_WIDTH;
            const index_t skipped = min(part * ((sg.id + sg.lane) % parts), run.length);
            run.begin += skipped, run.length = min(part, run.length - skipped);
        }
        walk_t walk = start_walk(sg, run);
        const index_t of_first_lane = a_row.begin + first + sg.id % readers;
        FOR_EACH_ROUND (own, walk, chunks) {
            index_t columns[STEPS];
            FOR_EACH_STEP (j) {
                const chunk_t chunk = (chunks + own)[j * CHUNKS_PER_STEP];
                columns[j] = load_column(sg, chunk, b,
                                         left_column(a, row, of_first_lane + chunk.tag * readers));
            }
            FOR_EACH_STEP (j) {
                if (columns[j] != NO_INDEX)
                    set_bits(bitmap + (columns[j] - low) / 32, bit_of(columns[j]));
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return has_windows ? cols - group_reduce(sg, MAXIMUM, cols - next) : cols;
}

#define WINDOW ulong cols, local uint *bitmap, uint words

// Without a list, all rows are taken.
KERNEL void count_by_bitmap(uint all_rows, INDICES(a), INDICES(b), global const uint* counters,
                            LIST(rows), WINDOW, global index_t* lengths) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_INDICES(a);
    DECLARE_INDICES(b);
    local chunk_t chunks[SUB_GROUPS][LANES];
    for (uint i = get_group_id(0); i < (rows ? LENGTH_OF(rows) : all_rows);
         i += get_num_groups(0)) {
        const index_t row = rows ? rows[i] : i;
        index_t length = 0;
        for (index_t next = 0; next < cols;) {
            next = mark_window(sg, chunks[sg.id], bitmap, words, a, b, row, next / 32 * 32, cols);
            for (uint w = get_local_id(0); w < words; w += GROUP_SIZE)
                length += popcount(bitmap[w]);
        }
        length = group_reduce(sg, SUM, length);
        if (get_local_id(0) == 0) lengths[row] = length;
    }
}

// `words` is a multiple of GROUP_SIZE. Each sub-group writes out an equal share of the window.
KERNEL void write_columns_by_bitmap(INDICES(a), INDICES(b), global const index_t* rows, WINDOW,
                                    global const index_t* c_offsets, global index_t* c_columns) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_INDICES(a);
    DECLARE_INDICES(b);
    local chunk_t chunks[SUB_GROUPS][LANES];
    local set_stage stages[SUB_GROUPS];
    local uint shares[SUB_GROUPS];
    const index_t row = rows ? rows[get_group_id(0)] : get_group_id(0);
    const uint share = words / SUB_GROUPS, begin = share * sg.id;
    index_t written = c_offsets[row];
    for (index_t next = 0; next < cols;) {
        const index_t low = next / 32 * 32;
        next = mark_window(sg, chunks[sg.id], bitmap, words, a, b, row, low, cols);
        uint count = 0;
        for (uint w = sg.lane; w < share; w += LANES) count += popcount(bitmap[begin + w]);
        count = lane_inclusive_scan(sg, count);
        if (sg.lane == LANES - 1) shares[sg.id] = count;
        barrier(CLK_LOCAL_MEM_FENCE);
        global index_t* to = c_columns + written;
        for (uint t = 0; t < SUB_GROUPS; ++t) {
            if (t < sg.id) to += shares[t];
            written += shares[t];
        }
        for (uint first = begin; first < begin + share; first += LANES) {
            const uint w = first + sg.lane;
            if (LANES > 64 || lane_ballot(sg, bitmap[w] != 0) != 0) // too many lanes to vote
                to = expand_sets(sg, stages + sg.id, low + 32 * w, bitmap[w], to);
        }
    }
}
)CL"};
}
