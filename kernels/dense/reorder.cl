#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file reorder{
.constants = "TILE_COLUMNS TILE_ROWS",
.text = R"CL(
#line 7 "kernels/dense/reorder.cl"
// Copies a dense matrix of `shape` rows and columns from column-major to row-major order. A group
// takes a tile of TILE_ROWS x TILE_COLUMNS through local memory, so that it reads and writes runs.
// The elements of a column lie `step` apart, and then those of a row `to_step`.
KERNEL void to_row_major(ulong2 shape, CONST_VECTOR(from), ulong step, VECTOR(to), ulong to_step) {
    local value_t tile[TILE_COLUMNS][TILE_ROWS + 1];
    const uint across = (shape.s1 + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const ulong top = (ulong)((uint)get_group_id(0) / across) * TILE_ROWS;
    const ulong left = (ulong)((uint)get_group_id(0) % across) * TILE_COLUMNS;
    enum { EACH = TILE_ROWS * TILE_COLUMNS / GROUP_SIZE };
    from += from_view.s0;
    for (uint e = 0; e < EACH; ++e) {
        const uint i = e * GROUP_SIZE + get_local_id(0), row = i % TILE_ROWS,
                   column = i / TILE_ROWS;
        tile[column][row] = from[min(left + column, shape.s1 - 1) * from_view.s1 +
                                 min(top + row, shape.s0 - 1) * step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint e = 0; e < EACH; ++e) {
        const uint i = e * GROUP_SIZE + get_local_id(0);
        const uint row = i / TILE_COLUMNS, column = i % TILE_COLUMNS;
        if (top + row < shape.s0 && left + column < shape.s1)
            to[to_view.s0 + (top + row) * to_view.s1 + (left + column) * to_step] =
                tile[column][row];
    }
}
)CL"};
}
