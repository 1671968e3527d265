R"CL(
#line 3 "kernels/spgemm/hash.cl"
// The columns of the listed rows of C: a team per row, with a hash table of SLOTS words in local
// memory. A row that crowds the table, or would keep its team too long, moves to the next list.
// IS_PACKED says that B has the words of kernels/spgemm/pack.cl in place of columns.

#define PROBES_WHEN_CROWDED 12

INLINE word_t look_at(local word_t* slot) {
    word_t word = {VACANT, 0};
#if LANES_BY_PTX
    const uint2 both = as_uint2(*(volatile local ulong*)slot);
    word.key = both.x, word.bits = both.y;
#endif
    return word;
}

// Returns whether the slot is this word's.
INLINE bool try_slot(local word_t* slot, word_t word) {
    word_t found = look_at(slot);
    if (found.key == VACANT) found.key = claim(&slot->key, word.key);
    const bool is_own = (found.key == VACANT) | (found.key == word.key);
    if (is_own & ((word.bits & ~found.bits) != 0)) set_bits(&slot->bits, word.bits);
    return is_own;
}

INLINE bool insert(local word_t* table, word_t word, uint most_probes) {
    uint slot = word.key * SCATTER / (UINT_MAX / SLOTS + 1);
    if (word.key == VACANT || try_slot(table + slot, word)) return true;
    NOT_UNROLLED for (uint probes = 1; probes < most_probes; ++probes) {
        slot = (slot + probes) % SLOTS;
        if (try_slot(table + slot, word)) return true;
    }
    return false;
}

// Vacant where the lane has no entry.
INLINE word_t load_word(team_t team, chunk_t chunk, pattern_t b) {
#if IS_PACKED
    word_t word = ((global const word_t*)b.columns)[entry_in(team, chunk)];
#else
    const index_t column = b.columns[entry_in(team, chunk)];
    word_t word = {column / 32, bit_of(column)};
#endif
    word.key |= has_entry(team, chunk) ? 0 : VACANT;
    return word;
}

// Returns false if it gave up.
INLINE bool collect(team_t team, local chunk_t* chunks, local word_t* table, pattern_t a,
                    pattern_t b, index_t row, uint most_steps, uint most_probes) {
    lane_barrier(team);
    clear_words(team, table);
    const run_t left = whole_row(a, row);
    const ulong most_chunks = (ulong)most_steps * ABREAST;
    ulong work = 0;
    bool fits = left.length <= most_chunks;
    for (index_t k = 0; fits && k < left.length; k += LANES) {
        run_t run = {0, 0};
        if (k + team.lane < left.length) run = whole_row(b, a.columns[left.begin + k + team.lane]);
        walk_t walk = start_walk(team, run);
        work += walk.total;
        if (work > most_chunks || lane_ballot(team, run.length > 8 * SLOTS) != 0)
            walk.total = 0, fits = false;
        FOR_EACH_STRIDE (own, walk, chunks) {
            word_t words[STEPS];
            FOR_EACH_STEP (j) words[j] = load_word(team, chunks[own + j * ABREAST], b);
            FOR_EACH_STEP (j) fits &= insert(table, words[j], most_probes);
            fits = lane_ballot(team, !fits) == 0;
            if (!fits) walk.total = count = 0;
        }
    }
    lane_barrier(team);
    return fits;
}

// `kept` becomes a copy of `rows`, with NO_INDEX for those that move on. Without a list, all
// rows are taken.
KERNEL void count_by_hashing(uint all_rows, PATTERN(a), PATTERN(b), global uint* tally, LIST(rows),
                             LIST(next), global index_t* kept, uint most_steps,
                             global index_t* lengths) {
    DECLARE_TEAM(team);
    DECLARE_PATTERN(a);
    DECLARE_PATTERN(b);
    local chunk_t chunks[TEAMS_PER_GROUP][LANES];
    local word_t tables[TEAMS_PER_GROUP][SLOTS];
    local word_t* const table = tables[team.in_group];
    FOR_EACH_TASK (i, rows ? LENGTH_OF(rows) : all_rows) {
        const index_t row = rows ? rows[i] : i;
        const bool fits =
            collect(team, chunks[team.in_group], table, a, b, row, most_steps, PROBES_WHEN_CROWDED);
        uint length = 0;
        for (uint slot = team.lane; slot < SLOTS; slot += LANES)
            length += popcount(table[slot].bits);
        length = lane_running_count(team, length);
        if (team.lane == LANES - 1) {
            lengths[row] = length;
            if (!fits) next[atomic_inc(&LENGTH_OF(next))] = row;
            kept[i] = fits ? row : NO_INDEX;
        }
    }
}

// Moves the words to the front of the table, and returns their number.
INLINE uint close_up(team_t team, local word_t* table) {
    uint count = 0;
    OVER_LANES for (uint slot = team.lane; slot < SLOTS; slot += LANES) {
        const word_t word = table[slot];
        const lane_mask taken = lane_ballot(team, word.key != VACANT);
        lane_barrier(team);
        if (word.key != VACANT) table[count + popcount(taken & lanes_below(team.lane))] = word;
        count += popcount(taken);
    }
    lane_barrier(team);
    return count;
}

KERNEL void list_by_hashing(PATTERN(a), PATTERN(b), uint count, global const index_t* rows,
                            global const index_t* c_offsets, global index_t* c_columns) {
    DECLARE_TEAM(team);
    DECLARE_PATTERN(a);
    DECLARE_PATTERN(b);
    local chunk_t chunks[TEAMS_PER_GROUP][LANES];
    local word_t tables[TEAMS_PER_GROUP][SLOTS];
    local ushort orders[TEAMS_PER_GROUP][SLOTS];
    local word_stage stages[TEAMS_PER_GROUP];
    local word_t* const table = tables[team.in_group];
    local ushort* const order = orders[team.in_group];
    FOR_EACH_TASK (i, count) {
        const index_t row = rows[i];
        if (row == NO_INDEX) continue;
        global index_t* to = c_columns + c_offsets[row];
        collect(team, chunks[team.in_group], table, a, b, row, UINT_MAX, SLOTS);
        const uint words = close_up(team, table);
        // The words are few, so each counts those before it.
        for (uint w = team.lane; w < words; w += LANES) {
            const uint key = table[w].key;
            uint rank = 0;
            for (uint other = 0; other < words; ++other) rank += table[other].key < key;
            order[rank] = w;
        }
        lane_barrier(team);
        for (uint first = 0; first < words; first += LANES) {
            word_t word = {0, 0};
            if (first + team.lane < words) word = table[order[first + team.lane]];
            to = write_words(team, stages + team.in_group, (index_t)word.key * 32, word.bits, to);
        }
    }
}
)CL"
