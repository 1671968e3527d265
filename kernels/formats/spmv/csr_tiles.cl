#pragma once
#include "csr_tiling.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file csr_tiles{
.needs = {csr_tiling},
.constants = "ENTRIES_PER_LANE REORDERED",
.text = R"CL(
#line 9 "kernels/formats/spmv/csr_tiles.cl"
// CSR SpMV for any row lengths, balanced by entries: a sub-group multiplies a
// tile's entries into local memory, whichever rows they belong to, and then sums those by row.
//
// The tiles are equal lengths of the merge path (Merrill and Garland, "Merge-based parallel sparse
// matrix-vector multiplication", 2016). On power-law graphs, the H100's limit is the L2 cache's
// rate of scattered reads of x. Cache hints on x gain nothing there; a second launch for the joins,
// fences, and several tiles for a sub-group are all slower.

#define TILE_CAPACITY (LANES * ENTRIES_PER_LANE)

// terms[k - base] = a.values[k] * x[a.columns[k]] for k from the even `base` up to `end`.
INLINE void multiply_entries(sub_group_t sg, csr_t a, const product_t* product, index_t base,
                             index_t end, local value_t* terms) {
    enum { PAIRS = ENTRIES_PER_LANE / 2 };
    if (end > base && end < a.entries) {
        PACK(index_t, 2) column[PAIRS];
        PACK(value_t, 2) value[PAIRS];
        UNROLLED for (uint j = 0; j < PAIRS; ++j) {
            // Lanes past the end repeat the last pair, which is cheaper than a branch.
            const index_t k = min(base + 2 * (j * LANES + sg.lane), (end - 1) / 2 * 2);
            LOAD_PACK(stream_words, a.columns + k, column[j]);
            if (READS_VALUES) LOAD_PACK(stream_words, a.values + k, value[j]);
        }
        value_t from_x[ENTRIES_PER_LANE]; // all under way before the first is used
        UNROLLED for (uint j = 0; j < ENTRIES_PER_LANE; ++j) {
            from_x[j] = x_at(product, column[j / 2].at[j % 2]);
        }
        UNROLLED for (uint j = 0; j < ENTRIES_PER_LANE; ++j) {
            terms[2 * (j / 2 * LANES + sg.lane) + j % 2] =
                multiply(value[j / 2].at[j % 2], from_x[j]);
        }
    } else { // a pair could reach past the arrays
        NOT_UNROLLED for (index_t k = base + sg.lane; k < end; k += LANES) {
            terms[k - base] = multiply(STORED(a.values[k]), x_at(product, a.columns[k]));
        }
    }
    lane_barrier(sg);
}

// Each run of `width` lanes passes one range of terms, and its first lane gets the sum.
INLINE value_t sum_terms(sub_group_t sg, local const value_t* terms, uint begin, uint end,
                         uint width) {
    // A range that would keep its few lanes busy for long is left to the whole sub-group.
    const bool is_long = end - begin > 2 * ENTRIES_PER_LANE * width;
    const uint place = sg.lane & (width - 1);
    value_t sum = ZERO;
    if (!is_long)
        for (uint k = begin + place; k < end; k += width) sum = add(sum, terms[k]);
    sum = lane_sum(sg, sum, width);

    FOR_EACH_LANE (owner, lane_ballot(sg, is_long && place == 0)) {
        const uint range = lane_shuffle(sg, begin << 16 | end, owner);
        value_t part = ZERO;
        for (uint k = (range >> 16) + sg.lane; k < (range & 0xffff); k += LANES)
            part = add(part, terms[k]);
        part = lane_sum(sg, part, LANES);
        if (sg.lane == owner) sum = part;
    }
    return sum;
}

// Stores the rows of the tile but its first and its last, which may reach into other tiles. Their
// sums go to parts[ENDS] and parts[GOES_ON]; a tile that lies within one row has only the latter.
INLINE void multiply_tile(sub_group_t sg, csr_t a, product_t* product, cut_t from, cut_t to,
                          local value_t* terms, local value_t* parts) {
    // The fewer rows a tile has, the more lanes each gets.
    const index_t rows_end = min(to.row + 1, a.rows);
    const uint width_bits = sub_sat(clz((uint)(rows_end - from.row) - 1), clz((uint)LANES - 1));
    const uint width = 1 << width_bits;
    index_t row = from.row + (sg.lane >> width_bits);
    index_t begin = a.row_offsets[min(row, rows_end)], end = a.row_offsets[min(row + 1, rows_end)];

    const index_t base = from.entry / 2 * 2;
    multiply_entries(sg, a, product, base, to.entry, terms);

    // Several rounds only if width is 1.
    NOT_UNROLLED for (index_t first = from.row; first < rows_end; first += LANES) {
        const index_t next_begin = a.row_offsets[min(row + LANES, rows_end)];
        const index_t next_end = a.row_offsets[min(row + LANES + 1, rows_end)];
        const value_t sum = sum_terms(sg, terms, clamp(begin, from.entry, to.entry) - base,
                                      clamp(end, from.entry, to.entry) - base, width);
        if (row < rows_end && (sg.lane & (width - 1)) == 0) {
            if (row == from.row || row == to.row)
                parts[row == to.row ? GOES_ON : ENDS] = sum;
            else
                store_row(product, row, sum);
        }
        row += LANES, begin = next_begin, end = next_end;
    }
}

KERNEL void csr_tiles(CSR_MATRIX, global cut_t* all_cuts, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_CSR(a);
    DECLARE_PRODUCT(product);
    local value_t terms[SUB_GROUPS][TILE_CAPACITY];
    local value_t parts[SUB_GROUPS][2];
    const uint group =
        REORDERED ? GROUP_ORDER(all_cuts, get_num_groups(0))[get_group_id(0)] : get_group_id(0);
    global const cut_t* const cuts = all_cuts + (size_t)group * SUB_GROUPS;
    const uint tile = sg.id;
    const cut_t from = cuts[tile], to = cuts[tile + 1];
    multiply_tile(sg, a, &product, from, to, terms[tile], parts[tile]);
    barrier(CLK_LOCAL_MEM_FENCE);

    // Lane ENDS of each sub-group, and lane GOES_ON of the last, add what the group's earlier tiles
    // have of that row. Only rows that reach outside the group are then left to join.
    const bool ends = sg.lane == ENDS && from.row < to.row;
    const bool goes_on = sg.lane == GOES_ON && tile == SUB_GROUPS - 1 && to.row < a.rows;
    const index_t row = ends ? from.row : to.row;
    value_t sum = ZERO;
    bool is_cut = false;
    if (ends || goes_on) {
        sum = parts[tile][sg.lane];
        for (uint t = tile; t > 0 && cuts[t].row == row; --t) sum = add(sum, parts[t - 1][GOES_ON]);
        is_cut = a.row_offsets[row] < (ends ? cuts[0].entry : to.entry);
        if (ends && !is_cut) store_row(&product, row, sum);
    }
    join_cut_rows(sg, group, is_cut, row, sum, PARTIAL_ROWS(all_cuts, get_num_groups(0)),
                  a.row_offsets, &product);
}
)CL"};
}
