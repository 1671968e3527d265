#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file row_order{
.text = R"CL(
#line 6 "kernels/formats/row_order.cl"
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
)CL"};
}
