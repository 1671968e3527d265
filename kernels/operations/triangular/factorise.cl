#pragma once
#include "../../formats/csr.cl"
#include "../../opencl/reciprocal.cl"
#include "schedule.cl"
#include "sync_free.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_factorise{
.needs = {csr, reciprocal, trsv_schedule, trsv_sync_free},
.constants = "AWAITED PATIENCE ROW_LANES",
.text = R"CL(
#line 12 "kernels/operations/triangular/factorise.cl"
// Incomplete LU, row by row, on a pattern with a full diagonal:
//     l(i, k) = a(i, k) / u(k, k);  a(i, j) -= l(i, k) u(k, j)  for k < i and j > k in the pattern
//
// A task is a few rows of one level of the lower triangle, with ROW_LANES lanes each. A finished
// row publishes its part of U, with the reciprocal of its pivot. The updates are cut into chunks of
// ROW_LANES, and CHUNKS of them are matched up by column before any value is waited for.

// Atomics on one address queue up, so where polls are those, one lane of a row polls for a pivot.
#define SHARES_PIVOTS (PATIENCE != 0)

#define CHUNKS (AWAITED / 2)
#define FOR_EACH_CHUNK(j) UNROLLED for (uint j = 0; j < CHUNKS; ++j)

typedef struct {
    value_t value;
    run_t upper; // of the row that its column names
} entry_t;

// So many of a row's first entries are worked on in local memory.
#define ROOM (128 / sizeof(entry_t) * ROW_LANES)

typedef struct {
    index_t begin, lower, length;
    global const index_t* columns;
    global const run_t* uppers;
    global value_t* values;
    local entry_t* first;
} own_row_t;

INLINE value_t value_of(own_row_t row, index_t k) {
    return k < ROOM ? row.first[k].value : row.values[row.begin + k];
}

INLINE run_t upper_of(own_row_t row, index_t k) {
    return k < ROOM ? row.first[k].upper : row.uppers[row.columns[row.begin + k]];
}

// A lane's part of a chunk: it looks for the column of entry `walked` in the run `searched`.
typedef struct {
    index_t k, pivot, walked, column;
    run_t searched;
} match_t;

// `k` and `taken` say where the next chunk starts.
INLINE match_t next_chunk(own_row_t row, uint lane, index_t* k, index_t* taken) {
    match_t match = {*k};
    if (*k >= row.lower) return match;
    const run_t own = {row.begin + *k + 1, row.length - *k - 1}, other = upper_of(row, *k);
    // Searching in the longer row keeps a long row's cost down for all that meet it.
    const bool walks_own = other.length > own.length + ROW_LANES;
    const run_t walked = walks_own ? own : other;
    match.pivot = other.begin - 1, match.walked = walked.begin + *taken + lane;
    if (*taken + lane < walked.length) match.searched = walks_own ? other : own;
    *taken += ROW_LANES;
    if (*taken >= walked.length) ++*k, *taken = 0;
    return match;
}

// Leaves each search at the one entry that can match.
INLINE void search_together(global const index_t* columns, match_t* matches) {
    index_t longest = 0;
    FOR_EACH_CHUNK (j) {
        matches[j].column = columns[matches[j].searched.length != 0 ? matches[j].walked : 0];
        longest = max(longest, matches[j].searched.length);
    }
    for (; longest > 1; longest -= longest / 2) {
        FOR_EACH_CHUNK (j) {
            run_t* const run = &matches[j].searched;
            const index_t skipped = run->length / 2;
            run->begin += columns[run->begin + skipped] <= matches[j].column ? skipped : 0;
            run->length -= skipped;
        }
    }
}

// This and the next return false if the task must be given up.
INLINE bool eliminate(sub_group_t sg, own_row_t row, global const value_t* published) {
    const uint lane = sg.lane % ROW_LANES;
    bool has_all = true;
    for (index_t k = 0, taken = 0; lane_ballot(sg, has_all && k < row.lower) != 0;) {
        match_t matches[CHUNKS];
        FOR_EACH_CHUNK (j) matches[j] = next_chunk(row, lane, &k, &taken);
        search_together(row.columns, matches);

        // Of two entries that match, the other row's comes first in the pattern.
        index_t places[AWAITED], changed[CHUNKS];
        FOR_EACH_CHUNK (j) {
            const match_t match = matches[j];
            const bool meets =
                (row.columns[match.searched.begin] == match.column) & (match.searched.length != 0);
            const bool needs_pivot = SHARES_PIVOTS ? lane == 0 && match.k < row.lower : meets;
            places[2 * j] = needs_pivot ? match.pivot : NO_INDEX;
            places[2 * j + 1] = meets ? min(match.walked, match.searched.begin) : NO_INDEX;
            changed[j] = meets ? max(match.walked, match.searched.begin) - row.begin : NO_INDEX;
        }
        awaited_t seen[AWAITED];
        has_all = await(sg, published, places, seen);
        UNROLLED_UNLESS_BARRIERS for (uint j = 0; j < CHUNKS; ++j) {
            value_t inverse = seen[2 * j].value;
            if (SHARES_PIVOTS) inverse = lane_shuffle_value(sg, inverse, sg.lane - lane);
            if (changed[j] != NO_INDEX) {
                const value_t factor = multiply(value_of(row, matches[j].k), inverse);
                const value_t value =
                    multiply_add(-factor, seen[2 * j + 1].value, value_of(row, changed[j]));
                if (changed[j] < ROOM)
                    row.first[changed[j]].value = value;
                else
                    row.values[row.begin + changed[j]] = value;
            }
            lane_global_barrier(sg);
        }
    }
    return has_all;
}

INLINE bool divide_lower(sub_group_t sg, own_row_t row, global const value_t* published) {
    bool has_all = true;
    for (index_t first = sg.lane % ROW_LANES; lane_ballot(sg, has_all && first < row.lower) != 0;
         first += AWAITED * ROW_LANES) {
        index_t pivots[AWAITED];
        UNROLLED for (uint j = 0; j < AWAITED; ++j) {
            const index_t k = first + j * ROW_LANES;
            pivots[j] = k < row.lower ? upper_of(row, k).begin - 1 : NO_INDEX;
        }
        awaited_t inverses[AWAITED];
        has_all = await(sg, published, pivots, inverses);
        UNROLLED for (uint j = 0; j < AWAITED; ++j) {
            const index_t k = first + j * ROW_LANES;
            if (k < row.lower)
                row.values[row.begin + k] = multiply(value_of(row, k), inverses[j].value);
        }
    }
    return has_all;
}

// `uppers` are the rows' runs in the strict upper triangle. `published` ends in the counters of
// tasks. The factors of the `given` values go to `values`. Those are the same array, unless a task
// may be given up: it then starts afresh.
KERNEL void factorise(SCHEDULE, global const index_t* restrict starts,
                      global const node_t* restrict nodes, CSR_PATTERN,
                      global const index_t* restrict columns, global const run_t* restrict uppers,
                      global const value_t* given, global value_t* values,
                      global value_t* published) {
    DECLARE_SUB_GROUP(sg);
    local entry_t firsts[SUB_GROUPS][LANES / ROW_LANES][ROOM];
    const uint lane = sg.lane % ROW_LANES;
    FOR_EACH_SCHEDULED (task, published + size.s1) {
        own_row_t row = {0, 0, 0, columns, uppers, values, firsts[sg.id][sg.lane / ROW_LANES]};
        const index_t place = starts[task] + sg.lane / ROW_LANES;
        if (place < starts[task + 1] && nodes[place].kind != PIECE) {
            const run_t upper = uppers[nodes[place].row];
            row.begin = row_offsets[nodes[place].row];
            row.lower = upper.begin - 1 - row.begin, row.length = row.lower + 1 + upper.length;
        }
        for (index_t k = lane; k < min(row.length, (index_t)ROOM); k += ROW_LANES) {
            row.first[k].value = given[row.begin + k];
            if (k < row.lower) row.first[k].upper = uppers[columns[row.begin + k]];
        }
        for (index_t k = ROOM + lane; PATIENCE != 0 && k < row.length; k += ROW_LANES)
            values[row.begin + k] = given[row.begin + k];
        lane_global_barrier(sg);
        const bool is_eliminated = eliminate(sg, row, published);
        if (!is_eliminated) row.lower = row.length = 0;

        for (index_t k = row.lower + lane; k < row.length; k += ROW_LANES) {
            const value_t value = value_of(row, k);
            publish(published + row.begin + k, k == row.lower ? reciprocal(value) : value);
            values[row.begin + k] = value;
        }
        if (!divide_lower(sg, row, published) || !is_eliminated)
            give_up(sg, task, published + size.s1, launch);
        lane_barrier(sg);
    }
}
)CL"};
}
