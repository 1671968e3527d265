R"CL(
#line 3 "kernels/spgemm/patterns.cl"
// What the kernels of C = A B share: the operands' patterns, and the tally of a product's rows.

#define PATTERN(a)                                                                                 \
    global const index_t *restrict a##_offsets, global const index_t *restrict a##_columns

typedef struct {
    global const index_t *offsets, *columns;
} pattern_t;

#define DECLARE_PATTERN(a) const pattern_t a = {a##_offsets, a##_columns}

// Neighbouring entries of a row.
typedef struct {
    index_t begin, length;
} run_t;

INLINE run_t whole_row(pattern_t a, index_t row) {
    const run_t run = {a.offsets[row], a.offsets[row + 1] - a.offsets[row]};
    return run;
}

// The entries of `run` in the columns from `low` to `high`.
INLINE run_t between(pattern_t a, run_t run, index_t low, index_t high) {
    const index_t end = run.begin + run.length;
    run.begin = first_not_below(a.columns, run.begin, end, low);
    // The answer is usually near.
    ulong reach = 1;
    while (reach <= end - run.begin && a.columns[run.begin + reach - 1] <= high) reach *= 4;
    run.length = first_not_below(a.columns, run.begin + reach / 4,
                                 run.begin + min(reach - 1, (ulong)end - run.begin), high + 1) -
                 run.begin;
    return run;
}

// Columns are handled a word at a time: 32 neighbours, with a bit for each.
typedef struct __attribute__((aligned(8))) {
    uint key, bits;
} word_t;

#define VACANT UINT_MAX

INLINE uint bit_of(index_t column) {
    return 1U << (uint)column % 32;
}

// Multiplying by this sends neighbouring keys far apart.
#define SCATTER 2654435761U

#ifdef SLOTS
INLINE void clear_words(team_t team, local word_t* table) {
    const word_t vacant = {VACANT, 0};
    for (uint first = 0; first < SLOTS; first += LANES) table[first + team.lane] = vacant;
}
#endif

// Atomic only where a team has several lanes.
INLINE uint claim(local uint* key, uint own) {
    if (LANES > 1) return atomic_cmpxchg(key, VACANT, own);
    const uint found = *key;
    if (found == VACANT) *key = own;
    return found;
}

INLINE void set_bits(local uint* bits, uint more) {
    if (LANES > 1)
        atomic_or(bits, more);
    else
        *bits |= more;
}

// A list of rows or tasks in no fixed order. Its length is element `number` of the tally.
#define LIST(name) global index_t *name, uint name##_number
#define LENGTH_OF(name) tally[name##_number]

// For a FOR_EACH whose body all lanes must reach.
#define IN_WHOLE_GROUPS(n) (((n) + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE)

// A team for each task.
#if GROUP_SIZE == 1
#define FOR_EACH_TASK FOR_EACH
#else
#define FOR_EACH_TASK(i, n)                                                                        \
    for (uint i = team_number(team), i##_end = (n); i < i##_end;                                   \
         i += get_num_groups(0) * TEAMS_PER_GROUP)
#endif
)CL"
