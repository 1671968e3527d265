#pragma once
#include "csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file row_order{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/row_order.cl"
// Looks for an order of the rows in which neighbours read neighbouring elements of x.

// A work-item per row. Rows are sorted by the middle column, and those that share it by the first.
KERNEL void find_row_keys(ulong n, global const index_t* row_offsets, global const index_t* columns,
                          global index_t* firsts, global index_t* middles) {
    FOR_EACH (row, n) {
        const index_t begin = row_offsets[row], length = row_offsets[row + 1] - begin;
        firsts[row] = length != 0 ? columns[begin] : 0;
        middles[row] = length != 0 ? columns[begin + (length - 1) / 2] : 0;
    }
}

KERNEL void invert_order(ulong n, global const index_t* order, global index_t* places) {
    FOR_EACH (i, n) places[order[i]] = i;
}

INLINE bool has_column_near(csr_t a, index_t row, index_t column, index_t reach) {
    const index_t end = a.row_offsets[row + 1];
    const index_t found =
        first_not_below(a.columns, a.row_offsets[row], end, sub_sat(column, reach));
    return found != end && a.columns[found] <= column + reach;
}

// A work-item per sample: whether an entry is far from the one before it, and from all those of the
// few rows before. Without `order`, the rows are taken as they are.
KERNEL void sample_scatter(ulong n, CSR_PATTERN, global const index_t* columns,
                           global const index_t* order, global const index_t* places,
                           global uint* is_scattered) {
    enum { SECTOR = 4, LINE = 16, ROWS_BEFORE = 4 };
    const csr_t a = {size.s0, size.s1, row_offsets, columns, 0};
    FOR_EACH (i, n) {
        const index_t entry = sampled(i, a.entries), column = columns[entry];
        const index_t row = row_of(entry, 0, a.rows, row_offsets),
                      place = order ? places[row] : row;
        bool is_near = entry != row_offsets[row] && column - columns[entry - 1] < SECTOR;
        for (index_t k = sub_sat(place, (index_t)ROWS_BEFORE); k < place; ++k)
            is_near |= has_column_near(a, order ? order[k] : k, column, LINE);
        is_scattered[i] = !is_near;
    }
}
)CL"};
}
