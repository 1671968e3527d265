#pragma once
#include "front.cl"
#include "tile.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file direct_update{
.needs = {direct_front, direct_tile},
.text = R"CL(
#line 9 "kernels/direct/update.cl"
// The dense products of the factorisation. A group takes one tile of one side of a front.
//
// The rows of X start as those of the identity, and undergo the same operations on columns as the
// rows of P. So the inverse needs no kernels of its own.

#define TILES                                                                                      \
    global const task_t *tasks, uint first_task, uint task_count, global const front_t *fronts

typedef struct {
    front_t f;
    uint side, row, column;
} tile_t;

// A task's part holds the tile's row and column, in 16 bits each.
INLINE tile_t own_tile(TILES) {
    const task_t task = tasks[first_task + get_group_id(0) % task_count];
    const tile_t tile = {fronts[task.front], SIDES == 1 ? 0 : get_group_id(0) / task_count,
                         (task.part >> 16) * TILE_ROWS, (task.part & 0xffff) * TILE_COLUMNS};
    return tile;
}

// P D^-1 Q^T over `depth` columns from `first`, where P is this side's panel from `row` on, and Q
// is the other side's in the rows from `column` to `end`.
INLINE product_t outer_product(tile_t tile, global const value_t* panels,
                               global const value_t* inverse_pivots, uint row, uint column,
                               uint end, uint first, uint depth) {
    const front_t f = tile.f;
    const product_t of = {
        .a = {panels + panel_column(f, tile.side, first) + row, 1, rows_of(f), rows_of(f) - row},
        .b = {panels + panel_column(f, 1 - tile.side, first) + column, 1, rows_of(f), end - column},
        .scales = inverse_pivots + f.first_pivot + first,
        .has_scales = true,
        .conjugates_b = IS_HERMITIAN,
        .depth = depth,
        .reach = row - column};
    return of;
}

// Multiplies the rest of a block column by the X of its diagonal block, in place.
KERNEL void transform_columns(TILES, uint done, global value_t* panels) {
    local stage_t stages[2];
    const tile_t tile = own_tile(tasks, first_task, task_count, fronts);
    const uint rows = rows_of(tile.f), width = min(tile.f.pivots - done, (uint)BLOCK);
    global value_t* const columns = panels + panel_column(tile.f, tile.side, done);
    const product_t of = {.a = {columns + tile.row, 1, rows, rows - tile.row},
                          .b = {columns + done, rows, 1, width},
                          .depth = width,
                          .reach = TILE_COLUMNS};
    sums_t sums;
    multiply_tile(of, stages, &sums);
    FOR_EACH_ACCUMULATOR (i, j) {
        const uint row = tile.row + own_row(i), column = own_column(j);
        if (row < rows && row - done >= width && column < width)
            columns[(ulong)column * rows + row] = sums.at[j][i];
    }
}

// The `width` columns after `done` lose their share of the `width` columns before. In them, the
// rows before `done` are X's, and the later ones count from the diagonal on.
KERNEL void update_panel(TILES, uint done, uint width, global const value_t* inverse_pivots,
                         global value_t* panels) {
    local stage_t stages[2];
    const tile_t tile = own_tile(tasks, first_task, task_count, fronts);
    const uint rows = rows_of(tile.f), end = min(done + width, tile.f.pivots);
    product_t of = outer_product(tile, panels, inverse_pivots, tile.row, done + tile.column, end,
                                 done - width, width);
    if (tile.row < done) {
        of.upper_rows = done - tile.row, of.block = BLOCK;
        of.diagonal = tile.row - (done - width), of.reach = TILE_COLUMNS;
    }
    sums_t sums;
    multiply_tile(of, stages, &sums);
    // All loads come before the stores, so that they do not wait for each other.
    IN_REGISTERS for (uint j = 0; j < OWN_COLUMNS; ++j) {
        const uint column = done + tile.column + own_column(j);
        global const value_t* const from = panels + panel_column(tile.f, tile.side, column);
        IN_REGISTERS for (uint i = 0; i < OWN_ROWS; ++i) {
            const uint row = tile.row + own_row(i);
            if (column < end && row < rows && (row < done || row >= column))
                sums.at[j][i] -= from[row];
        }
    }
    FOR_EACH_ACCUMULATOR (i, j) {
        const uint row = tile.row + own_row(i), column = done + tile.column + own_column(j);
        if (column < end && row < rows && (row < done || row >= column))
            panels[panel_column(tile.f, tile.side, column) + row] = -sums.at[j][i];
    }
}

// C = -P0 D^-1 P1^T. The children's parts are added later, which spares this kernel a wait for C.
KERNEL void form_contribution(TILES, global const value_t* inverse_pivots,
                              global const value_t* panels, global value_t* workspace) {
    local stage_t stages[2];
    const tile_t tile = own_tile(tasks, first_task, task_count, fronts);
    const front_t f = tile.f;
    sums_t sums;
    multiply_tile(outer_product(tile, panels, inverse_pivots, f.pivots + tile.row,
                                f.pivots + tile.column, rows_of(f), 0, f.pivots),
                  stages, &sums);
    FOR_EACH_ACCUMULATOR (i, j) {
        const uint row = tile.row + own_row(i), column = tile.column + own_column(j);
        if (row < f.boundary && row >= column)
            workspace[contribution_column(f, tile.side, column) + row] = -sums.at[j][i];
    }
}
)CL"};
}
