#pragma once
#include "tasks.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_column_index{
.needs = {spgemm_tasks},
.constants = "IN_GLOBAL_MEMORY SLOTS STEPS",
.text = R"CL(
#line 9 "kernels/operations/spgemm/column_index.cl"
// Finds where a product belongs: the place of its column among the sorted columns of a task.
//
// A sub-group keeps the task's column sets in a hash table. The upper bits of a key are the set's
// number, counted from the task's first column, and the lower PLACE_BITS are the place of its first
// entry. A column's place is then that plus the count of lower bits in the set. Where the sets
// would crowd the table, it holds the columns themselves, for a binary search.

#define PLACE_BITS 10
// With this as the multiplier, set number s gets slot s.
#define OWN_SLOT (UINT_MAX / SLOTS + 1)

typedef struct {
    global const index_t* columns;
    index_t length, low, high;
    local column_set_t* table;
    uint multiplier; // a set's number times this gives its slot. 0 if the columns are searched
} column_index_t;

INLINE uint slot_of(const column_index_t* index, uint number) {
    return number * index->multiplier / OWN_SLOT;
}

INLINE uint slot_after(uint slot) {
    return (slot + 1) % SLOTS;
}

// Fills the hash table. Returns false if there are more than `most_sets` sets.
INLINE bool index_columns(sub_group_t sg, const column_index_t* index, uint most_sets) {
    local column_set_t* const table = index->table;
    clear_table(sg, table);
    lane_barrier(sg);
    uint sets = 0;
    for (uint first = 0; first < index->length && sets <= most_sets; first += LANES) {
        const uint place = min(first + sg.lane, (uint)index->length - 1);
        const uint ahead = index->columns[place] - index->low, number = ahead / 32;
        const bool is_live = place == first + sg.lane;
        const bool opens_set =
            is_live && (place == 0 || (index->columns[place - 1] - index->low) / 32 != number);
        sets += popcount(lane_ballot(sg, opens_set));
        uint slot = slot_of(index, number);
        if (opens_set && sets <= most_sets)
            while (claim(&table[slot].key, number << PLACE_BITS | place) != VACANT)
                slot = slot_after(slot);
        lane_barrier(sg);
        if (is_live && sets <= most_sets) {
            while (table[slot].key >> PLACE_BITS != number) slot = slot_after(slot);
            set_bits(&table[slot].bits, bit_of(ahead));
        }
        lane_barrier(sg);
    }
    return sets <= most_sets;
}

// SLOTS is a power of two, and at least the task's length.
INLINE column_index_t build_index(sub_group_t sg, global const index_t* columns, index_t length,
                                  local column_set_t* table) {
    column_index_t index = {columns, length, columns[0], columns[length - 1], table};
    if (IN_GLOBAL_MEMORY) return index;
    // In a narrow task, each set has a slot of its own.
    const index_t last_set = (index.high - index.low) / 32;
    const bool is_narrow = last_set < SLOTS, fits_keys = last_set >> (31 - PLACE_BITS) == 0;
    index.multiplier = is_narrow ? OWN_SLOT : HASH_MULTIPLIER;
    if (!index_columns(sg, &index, is_narrow ? SLOTS : fits_keys ? SLOTS / 2 : 0)) {
        index.multiplier = 0;
        FOR_EACH_PLACE (i, length) ((local index_t*)table)[i] = columns[i];
    }
    lane_barrier(sg);
    return index;
}

INLINE void search_places(const column_index_t* index, const index_t* columns, index_t* places) {
#if IN_GLOBAL_MEMORY
    global const index_t* const list = index->columns;
#else
    local const index_t* const list = (local const index_t*)index->table;
#endif
    FOR_EACH_STEP (j) places[j] = 0;
    for (index_t left = index->length; left > 1; left -= left / 2)
        FOR_EACH_STEP (j)
            if (list[places[j] + left / 2] <= columns[j]) places[j] += left / 2;
    FOR_EACH_STEP (j)
        if (list[places[j]] != columns[j]) places[j] = NO_INDEX;
}

// A place for each step's column, or NO_INDEX if the task lacks it.
INLINE void find_places(const column_index_t* index, const index_t* columns, index_t* places) {
    if (IN_GLOBAL_MEMORY || index->multiplier == 0) {
        search_places(index, columns, places);
        return;
    }
    // A column outside the task becomes the first, without its bit.
    uint number[STEPS], bit[STEPS];
    column_set_t set[STEPS];
    bool collides = false;
    FOR_EACH_STEP (j) {
        const index_t ahead = columns[j] - index->low;
        const bool is_inside = ahead <= index->high - index->low;
        number[j] = is_inside ? ahead / 32 : 0, bit[j] = is_inside ? bit_of(ahead) : 0;
        set[j] = index->table[slot_of(index, number[j])];
        collides |= is_inside & (set[j].key >> PLACE_BITS != number[j]);
    }
    if (collides) {
        FOR_EACH_STEP (j) {
            uint slot = slot_of(index, number[j]);
            while (set[j].key >> PLACE_BITS != number[j] && set[j].key != VACANT)
                set[j] = index->table[slot = slot_after(slot)];
        }
    }
    FOR_EACH_STEP (j) {
        const uint place = set[j].key % (1U << PLACE_BITS) + popcount(set[j].bits & (bit[j] - 1));
        places[j] = set[j].bits & bit[j] ? place : NO_INDEX;
    }
}
)CL"};
}
