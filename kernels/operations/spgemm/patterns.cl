#pragma once
#include "../../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_patterns{
.needs = {csr},
.constants = "SLOTS=0",
.text = R"CL(
#line 9 "kernels/operations/spgemm/patterns.cl"
// What the kernels of C = A B share: the operands' patterns, compressed column sets, and lists of
// rows. operations/spgemm/product.hpp has the outline of the method.

#define PATTERN(a)                                                                                 \
    global const index_t *restrict a##_offsets, global const index_t *restrict a##_columns

typedef struct {
    global const index_t *offsets, *columns;
} pattern_t;

#define DECLARE_PATTERN(a) const pattern_t a = {a##_offsets, a##_columns}

// A run is some consecutive entries of a row, counted as in the CSR arrays.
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
    // A galloping search, since the end is usually near.
    ulong reach = 1;
    while (reach <= end - run.begin && a.columns[run.begin + reach - 1] <= high) reach *= 4;
    run.length = first_not_below(a.columns, run.begin + reach / 4,
                                 run.begin + min(reach - 1, (ulong)end - run.begin), high + 1) -
                 run.begin;
    return run;
}

// A compressed column set stands for up to 32 neighbouring columns: 32 * key + b for each bit b
// that is set (the compression of Deveci, Trott and Rajamanickam). An empty slot of a hash table
// has the key VACANT.
typedef struct __attribute__((aligned(8))) {
    uint key, bits;
} column_set_t;

#define VACANT UINT_MAX

INLINE uint bit_of(index_t column) {
    return 1U << (uint)column % 32;
}

// Knuth's multiplicative hash, 2^32 over the golden ratio. The top bits of the product are the
// slot.
#define HASH_MULTIPLIER 2654435761U

#if SLOTS != 0
INLINE void clear_table(sub_group_t sg, local column_set_t* table) {
    const column_set_t vacant = {VACANT, 0};
    for (uint first = 0; first < SLOTS; first += LANES) table[first + sg.lane] = vacant;
}
#endif

// Takes a vacant slot for the key `own`, and returns the key that the slot had. These two are
// atomic only where a sub-group has several lanes.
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

// A list of rows in no fixed order. Kernels append to it with an atomic counter, which is element
// `number` of the array `counters`.
#define LIST(name) global index_t *name, uint name##_number
#define LENGTH_OF(name) counters[name##_number]

// For a FOR_EACH whose body all lanes must reach.
#define IN_WHOLE_GROUPS(n) (((n) + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE)

// A sub-group for each task.
#if GROUP_SIZE == 1
#define FOR_EACH_TASK FOR_EACH
#else
#define FOR_EACH_TASK(i, n)                                                                        \
    for (uint i = sub_group_number(sg), i##_end = (n); i < i##_end;                                \
         i += get_num_groups(0) * SUB_GROUPS)
#endif
)CL"};
}
