#pragma once
#include "csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file off_diagonal{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/mcsr.cl"
// Takes the diagonal out of a CSR pattern.

// A work-item per row.
KERNEL void count_off_diagonal(ulong n, global const index_t* row_offsets,
                               global const index_t* columns, global index_t* lengths) {
    FOR_EACH (row, n) {
        const index_t begin = row_offsets[row], end = row_offsets[row + 1];
        const index_t k = first_not_below(columns, begin, end, row);
        lengths[row] = end - begin - (k < end && columns[k] == row);
    }
}

// A work-item per entry. Those right of the diagonal keep their distance to the row's end.
KERNEL void list_off_diagonal(CSR_PATTERN, global const index_t* restrict columns,
                              global const index_t* restrict offsets, global index_t* restrict to) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t column = columns[entry], edge = column < row ? row : row + 1;
        if (column != row) to[offsets[edge] + entry - row_offsets[edge]] = column;
    }
}
)CL"};
}
