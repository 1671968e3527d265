#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file from_dense{
.constants = "STRETCH",
.text = R"CL(
#line 7 "kernels/formats/from_dense.cl"
// Finds the elements of a dense matrix that are not zero. A work-item takes a stretch of STRETCH
// columns of a row. `shape` has the columns and the stretches of a row.

#define DENSE ulong2 shape, global const value_t *dense, ulong offset, ulong2 steps
#define FOR_EACH_ELEMENT(column, stretch)                                                          \
    for (ulong column = stretch % shape.s1 * STRETCH, end = min(column + STRETCH, shape.s0);       \
         column < end; ++column)
#define ELEMENT(stretch, column) dense[offset + stretch / shape.s1 * steps.s0 + column * steps.s1]

KERNEL void count_elements(ulong n, DENSE, global index_t* counts) {
    FOR_EACH (stretch, n) {
        index_t count = 0;
        FOR_EACH_ELEMENT (column, stretch) count += !is_zero(ELEMENT(stretch, column));
        counts[stretch] = count;
    }
}

KERNEL void list_elements(ulong n, DENSE, global const index_t* places, global index_t* row_offsets,
                          global index_t* columns, global value_t* values) {
    FOR_EACH (stretch, n) {
        index_t entry = places[stretch];
        FOR_EACH_ELEMENT (column, stretch) {
            const value_t value = ELEMENT(stretch, column);
            if (!is_zero(value)) columns[entry] = column, values[entry++] = value;
        }
        if ((stretch + 1) % shape.s1 == 0) row_offsets[stretch / shape.s1 + 1] = entry;
    }
}
)CL"};
}
