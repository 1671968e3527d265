#pragma once
#include "../../formats/readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_patterns{
.needs = {reader},
.constants = "SLOTS=0",
.text = R"CL(
#line 9 "kernels/operations/spgemm/patterns.cl"
// What the kernels of C = A B share: patterns, compressed column sets, and lists of
// rows. operations/spgemm/product.hpp has the outline of the method.

// A pattern in CSR, as that of C.
#define PATTERN(a)                                                                                 \
    global const index_t *restrict a##_offsets, global const index_t *restrict a##_columns

#define DECLARE_PATTERN(a) const matrix_t a = {a##_offsets, a##_columns}

// A run is some consecutive entries of a row, counted as in the CSR arrays.
typedef struct {
    index_t begin, length;
} run_t;

INLINE run_t whole_row(matrix_t a, index_t row) {
    const run_t run = {a.row_offsets[row], a.row_offsets[row + 1] - a.row_offsets[row]};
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
