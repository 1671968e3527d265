R"CL(
#line 3 "kernels/spgemm/finder.cl"
// Finds a column's place among the sorted columns of a piece of a row.
//
// A team keeps the piece's words in a hash table. A word's key holds its number, counted from the
// piece's first column, above the place of its first entry. Where the words would crowd the table,
// it holds the columns themselves, and they are searched.

#define PLACE_BITS 10
#define OWN_SLOT (UINT_MAX / SLOTS + 1)

typedef struct {
    global const index_t* columns;
    index_t length, low, high;
    local word_t* table;
    uint scatter; // a word's number times this gives its slot. 0 if the columns are searched
} finder_t;

INLINE uint slot_of(const finder_t* finder, uint number) {
    return number * finder->scatter / OWN_SLOT;
}

INLINE uint slot_after(uint slot) {
    return (slot + 1) % SLOTS;
}

// Returns false if it gave up.
INLINE bool enter_words(team_t team, const finder_t* finder, uint most_words) {
    local word_t* const table = finder->table;
    clear_words(team, table);
    lane_barrier(team);
    uint words = 0;
    for (uint first = 0; first < finder->length && words <= most_words; first += LANES) {
        const uint place = min(first + team.lane, (uint)finder->length - 1);
        const uint ahead = finder->columns[place] - finder->low, number = ahead / 32;
        const bool is_live = place == first + team.lane;
        const bool opens_word =
            is_live && (place == 0 || (finder->columns[place - 1] - finder->low) / 32 != number);
        words += popcount(lane_ballot(team, opens_word));
        uint slot = slot_of(finder, number);
        if (opens_word && words <= most_words)
            while (claim(&table[slot].key, number << PLACE_BITS | place) != VACANT)
                slot = slot_after(slot);
        lane_barrier(team);
        if (is_live && words <= most_words) {
            while (table[slot].key >> PLACE_BITS != number) slot = slot_after(slot);
            set_bits(&table[slot].bits, bit_of(ahead));
        }
        lane_barrier(team);
    }
    return words <= most_words;
}

// SLOTS is a power of two, and at least the piece's length.
INLINE finder_t start_finder(team_t team, global const index_t* columns, index_t length,
                             local word_t* table) {
    finder_t finder = {columns, length, columns[0], columns[length - 1], table};
    if (IN_GLOBAL_MEMORY) return finder;
    // In a narrow piece, each word has a slot of its own.
    const index_t last_word = (finder.high - finder.low) / 32;
    const bool is_narrow = last_word < SLOTS, fits_keys = last_word >> (31 - PLACE_BITS) == 0;
    finder.scatter = is_narrow ? OWN_SLOT : SCATTER;
    if (!enter_words(team, &finder, is_narrow ? SLOTS : fits_keys ? SLOTS / 2 : 0)) {
        finder.scatter = 0;
        FOR_EACH_PLACE (i, length) ((local index_t*)table)[i] = columns[i];
    }
    lane_barrier(team);
    return finder;
}

INLINE void search_places(const finder_t* finder, const index_t* columns, index_t* places) {
#if IN_GLOBAL_MEMORY
    global const index_t* const list = finder->columns;
#else
    local const index_t* const list = (local const index_t*)finder->table;
#endif
    FOR_EACH_STEP (j) places[j] = 0;
    for (index_t left = finder->length; left > 1; left -= left / 2)
        FOR_EACH_STEP (j)
            if (list[places[j] + left / 2] <= columns[j]) places[j] += left / 2;
    FOR_EACH_STEP (j)
        if (list[places[j]] != columns[j]) places[j] = NO_INDEX;
}

// A place for each step's column, or NO_INDEX if the piece lacks it.
INLINE void find_places(const finder_t* finder, const index_t* columns, index_t* places) {
    if (IN_GLOBAL_MEMORY || finder->scatter == 0) {
        search_places(finder, columns, places);
        return;
    }
    // A column outside the piece becomes the first, without its bit.
    uint number[STEPS], bit[STEPS];
    word_t word[STEPS];
    bool collides = false;
    FOR_EACH_STEP (j) {
        const index_t ahead = columns[j] - finder->low;
        const bool is_inside = ahead <= finder->high - finder->low;
        number[j] = is_inside ? ahead / 32 : 0, bit[j] = is_inside ? bit_of(ahead) : 0;
        word[j] = finder->table[slot_of(finder, number[j])];
        collides |= is_inside & (word[j].key >> PLACE_BITS != number[j]);
    }
    if (collides) {
        FOR_EACH_STEP (j) {
            uint slot = slot_of(finder, number[j]);
            while (word[j].key >> PLACE_BITS != number[j] && word[j].key != VACANT)
                word[j] = finder->table[slot = slot_after(slot)];
        }
    }
    FOR_EACH_STEP (j) {
        const uint place = word[j].key % (1U << PLACE_BITS) + popcount(word[j].bits & (bit[j] - 1));
        places[j] = word[j].bits & bit[j] ? place : NO_INDEX;
    }
}
)CL"
