#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file csr{
.text = R"CL(
#line 6 "kernels/formats/csr.cl"
// How kernels take a CSR matrix and find their way in it.

// size holds the number of rows and of entries.
#define CSR_PATTERN ulong2 size, global const index_t *restrict row_offsets
#define CSR_MATRIX                                                                                 \
    CSR_PATTERN, global const index_t *restrict columns, global const value_t *restrict values

// For kernels that take several.
#define NAMED_CSR(a)                                                                               \
    ulong2 a##_size, global const index_t *a##_offsets, global const index_t *a##_columns,         \
        global const value_t *a##_values
#define CSR_RESULT(c)                                                                              \
    ulong2 c##_size, global index_t *c##_offsets, global index_t *c##_columns,                     \
        global value_t *c##_values

typedef struct {
    index_t rows, entries;
    global const index_t* row_offsets;
    global const index_t* columns;
    global const value_t* values;
} csr_t;

#define DECLARE_CSR(name) const csr_t name = {size.s0, size.s1, row_offsets, columns, values}

// The work of a product is a path with a step for each entry and one for each row's end. Equal
// lengths of it take about equal time, however long or empty the rows are.
// Returns the row that the path is in after `steps` steps.
INLINE index_t row_after(ulong steps, index_t rows, global const index_t* row_offsets) {
    index_t low = 0, high = rows;
    while (low < high) {
        const index_t middle = high - (high - low) / 2;
        if ((ulong)row_offsets[middle] + middle <= steps)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

// The first place in [low, high) of a sorted list that holds `wanted` or more, or else `high`.
INLINE index_t first_not_below(global const index_t* list, index_t low, index_t high,
                               index_t wanted) {
    while (low < high) {
        const index_t middle = low + (high - low) / 2;
        if (list[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The row of an entry that lies in `row` or after it. The nearer it is, the quicker.
INLINE index_t row_of(index_t entry, index_t row, index_t rows, global const index_t* row_offsets) {
    index_t step = 1;
    for (; step < rows - row && row_offsets[row + step] <= entry; step *= 2) row += step;
    for (step /= 2; step != 0; step /= 2)
        if (step < rows - row && row_offsets[row + step] <= entry) row += step;
    return row;
}

// Spreads samples over `size` without falling in step with a grid.
INLINE index_t sampled(ulong number, ulong size) {
    return mul_hi((number + 1) * 0x9e3779b97f4a7c15UL, size);
}

// A work-item per entry, however uneven the rows: neighbours take neighbouring entries of a run.
#define ENTRY_RUN (LANES == 1 ? 4096 : 32 * LANES)
#define FOR_EACH_ENTRY(entry, row, size, row_offsets)                                              \
    for (index_t entry = get_global_id(0) / LANES * ENTRY_RUN + get_global_id(0) % LANES, row = 0, \
                 entry##_end = min((ulong)(get_global_id(0) / LANES + 1) * ENTRY_RUN, size.s1);    \
         entry < entry##_end && (row = row_of(entry, row, size.s0, row_offsets), true);            \
         entry += LANES)
)CL"};
}
