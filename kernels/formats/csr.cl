R"CL(
#line 3 "kernels/formats/csr.cl"
// How kernels take a CSR matrix and find their way in it.

// size holds the number of rows and of entries.
#define CSR_PATTERN ulong2 size, global const index_t *restrict row_offsets
#define CSR_MATRIX                                                                                 \
    CSR_PATTERN, global const index_t *restrict columns, global const value_t *restrict values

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
)CL"
