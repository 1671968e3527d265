#pragma once
#include "walk.cl"
#include "expand_sets.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_hash{
.needs = {spgemm_walk, spgemm_expand_sets},
.constants = "IS_COMPRESSED SLOTS STEPS",
.text = R"CL(
#line 10 "kernels/operations/spgemm/hash.cl"
// The symbolic phase for rows of C of middling length: a sub-group per row collects its column sets
// in a hash table of SLOTS slots in local memory (as in Nagasaka, Nukada and Matsuoka,
// "High-performance and memory-saving sparse general matrix-matrix multiplication", 2017). A row
// that crowds the table, or would keep its sub-group too long, moves on to the next list.
//
// With IS_COMPRESSED, B has the sets of compress.cl in place of columns.

// So many quadratic probes fail only in a table that is nearly full.
#define PROBES_WHEN_CROWDED 12

INLINE uint first_slot(column_set_t set) {
    return set.key * HASH_MULTIPLIER / (UINT_MAX / SLOTS + 1);
}

// Adds the set's columns to the slot if that is vacant or has its key, and returns whether it did.
// Most products meet a set that is in the table already, and a look at it spares them the atomics.
// Since a slot only gains, what it held `earlier` serves too.
INLINE bool try_slot(local column_set_t* slot, column_set_t earlier, column_set_t set) {
    const uint2 both = peek_pair(&slot->key, (uint2)(earlier.key, earlier.bits));
    column_set_t found = {both.x, both.y};
    if (found.key == VACANT) found.key = claim(&slot->key, set.key);
    const bool is_own = (found.key == VACANT) | (found.key == set.key);
    if (is_own & ((set.bits & ~found.bits) != 0)) set_bits(&slot->bits, set.bits);
    return is_own;
}

INLINE bool insert(local column_set_t* table, column_set_t earlier, column_set_t set,
                   uint most_probes) {
    const column_set_t unknown = {VACANT, 0};
    uint slot = first_slot(set);
    if (set.key == VACANT || try_slot(table + slot, earlier, set)) return true;
    NOT_UNROLLED for (uint probes = 1; probes < most_probes; ++probes) {
        slot = (slot + probes) % SLOTS;
        if (try_slot(table + slot, unknown, set)) return true;
    }
    return false;
}

// For a chunk of B's `row`. Vacant where the lane has no entry.
INLINE column_set_t load_set(sub_group_t sg, chunk_t chunk, matrix_t b, index_t row) {
#if IS_COMPRESSED
    column_set_t set = ((global const column_set_t*)b.columns)[entry_in(sg, chunk)];
#else
    const index_t column = right_column(b, row, entry_in(sg, chunk));
    column_set_t set = {column / 32, bit_of(column)};
#endif
    set.key |= has_entry(sg, chunk) ? 0 : VACANT;
    return set;
}

// Fills the table with the columns of a row of C. Returns false if it gave up, after `most_steps`
// steps or `most_probes` probes for one set, or at a row of B with over 8 elements a slot.
INLINE bool collect(sub_group_t sg, local chunk_t* chunks, local column_set_t* table, matrix_t a,
                    matrix_t b, index_t row, uint most_steps, uint most_probes) {
    lane_barrier(sg);
    clear_table(sg, table);
    const run_t a_row = whole_row(a, row);
    const ulong most_chunks = (ulong)most_steps * CHUNKS_PER_STEP;
    ulong work = 0;
    bool fits = a_row.length <= most_chunks;
    for (index_t k = 0; fits && k < a_row.length; k += LANES) {
        run_t run = {0, 0};
        if (k + sg.lane < a_row.length)
            run = whole_row(b, left_column(a, row, a_row.begin + k + sg.lane));
        walk_t walk = start_walk(sg, run);
        work += walk.total;
        if (work > most_chunks || lane_ballot(sg, run.length > 8 * SLOTS) != 0)
            walk.total = 0, fits = false;
        FOR_EACH_ROUND (own, walk, chunks) {
            column_set_t sets[STEPS], earlier[STEPS];
            FOR_EACH_STEP (j) {
                const chunk_t chunk = chunks[own + j * CHUNKS_PER_STEP];
                sets[j] = load_set(sg, chunk, b, left_column(a, row, a_row.begin + k + chunk.tag));
            }
            FOR_EACH_STEP (j) earlier[j] = table[first_slot(sets[j])];
            if (!CAN_PEEK) lane_barrier(sg);
            FOR_EACH_STEP (j) fits &= insert(table, earlier[j], sets[j], most_probes);
            if (!CAN_PEEK) lane_barrier(sg);
            fits = lane_ballot(sg, !fits) == 0;
            if (!fits) walk.total = count = 0; // leaves both loops of FOR_EACH_ROUND
        }
    }
    lane_barrier(sg);
    return fits;
}

// A sub-group takes `run` rows in a row. The unknowns of a node have the same columns in A, and so
// in C, and all but the first find theirs in the table already.
#define FOR_EACH_IN_RUNS(i, n, run, previous)                                                      \
    FOR_EACH_TASK (task, ((n) + (run)-1) / (run))                                                  \
        for (index_t i = task * (run), i##_end = min(i + (run), (index_t)(n)),                     \
                     previous = NO_INDEX;                                                          \
             i < i##_end; ++i)

INLINE bool has_columns_of(sub_group_t sg, matrix_t a, index_t row, index_t other) {
    if (other == NO_INDEX) return false;
    const run_t own = whole_row(a, row), others = whole_row(a, other);
    if (own.length != others.length) return false;
    bool differs = false;
    for (index_t k = sg.lane; k < own.length; k += LANES)
        differs |= left_column(a, row, own.begin + k) != left_column(a, other, others.begin + k);
    return lane_ballot(sg, differs) == 0;
}

// Writes the lengths of the listed `rows`, or of all if there is no list. Those that do not fit are
// appended to `next`. `kept` becomes a copy of `rows`, with NO_INDEX in their places.
KERNEL void count_by_hashing(uint all_rows, INDICES(a), INDICES(b), global uint* counters,
                             LIST(rows), LIST(next), global index_t* kept, uint most_steps,
                             uint run, global index_t* lengths) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_INDICES(a);
    DECLARE_INDICES(b);
    local chunk_t chunks[SUB_GROUPS][LANES];
    local column_set_t tables[SUB_GROUPS][SLOTS];
    local column_set_t* const table = tables[sg.id];
    const uint count = rows ? LENGTH_OF(rows) : all_rows;
    bool fits = false;
    uint length = 0;
    FOR_EACH_IN_RUNS (i, count, run, previous) {
        const index_t row = rows ? rows[i] : i;
        if (!has_columns_of(sg, a, row, previous)) {
            fits = collect(sg, chunks[sg.id], table, a, b, row, most_steps, PROBES_WHEN_CROWDED);
            length = 0;
            for (uint slot = sg.lane; slot < SLOTS; slot += LANES)
                length += popcount(table[slot].bits);
            length = lane_inclusive_scan(sg, length);
        }
        previous = row;
        if (sg.lane == LANES - 1) {
            lengths[row] = length;
            if (!fits) next[atomic_inc(&LENGTH_OF(next))] = row;
            kept[i] = fits ? row : NO_INDEX;
        }
    }
}

// Moves the sets to the front of the table, and returns their number.
INLINE uint close_up(sub_group_t sg, local column_set_t* table) {
    uint count = 0;
    OVER_LANES for (uint slot = sg.lane; slot < SLOTS; slot += LANES) {
        const column_set_t set = table[slot];
        const lane_mask taken = lane_ballot(sg, set.key != VACANT);
        lane_barrier(sg);
        if (set.key != VACANT) table[count + popcount(taken & lanes_below(sg.lane))] = set;
        count += popcount(taken);
    }
    lane_barrier(sg);
    return count;
}

// Hashes the rows that fitted again, and writes their sorted columns.
KERNEL void write_columns_by_hashing(INDICES(a), INDICES(b), uint count, uint run,
                                     global const index_t* rows, global const index_t* c_offsets,
                                     global index_t* c_columns) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_INDICES(a);
    DECLARE_INDICES(b);
    local chunk_t chunks[SUB_GROUPS][LANES];
    local column_set_t tables[SUB_GROUPS][SLOTS];
    local ushort orders[SUB_GROUPS][SLOTS];
    local set_stage stages[SUB_GROUPS];
    local column_set_t* const table = tables[sg.id];
    local ushort* const order = orders[sg.id];
    uint sets = 0;
    FOR_EACH_IN_RUNS (i, count, run, previous) {
        const index_t row = rows[i];
        if (row == NO_INDEX) continue;
        global index_t* to = c_columns + c_offsets[row];
        if (!has_columns_of(sg, a, row, previous)) {
            collect(sg, chunks[sg.id], table, a, b, row, UINT_MAX, SLOTS);
            sets = close_up(sg, table);
            // The sets are few, so each finds its rank by counting the smaller keys.
            for (uint w = sg.lane; w < sets; w += LANES) {
                const uint key = table[w].key;
                uint rank = 0;
                for (uint other = 0; other < sets; ++other) rank += table[other].key < key;
                order[rank] = w;
            }
            lane_barrier(sg);
        }
        previous = row;
        for (uint first = 0; first < sets; first += LANES) {
            column_set_t set = {0, 0};
            if (first + sg.lane < sets) set = table[order[first + sg.lane]];
            to = expand_sets(sg, stages + sg.id, (index_t)set.key * 32, set.bits, to);
        }
    }
}
)CL"};
}
