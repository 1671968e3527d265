R"CL(
#line 3 "kernels/spmv/csr_tiles.cl"
// CSR SpMV for any row lengths, balanced by entries: a team multiplies a
// tile's entries into local memory, whichever rows they belong to, and then sums those by row.

#define TILE_CAPACITY (LANES * ENTRIES_PER_LANE)

// terms[k - base] = values[k] * x[columns[k]] for k from the even `base` up to `end`.
INLINE void multiply_entries(team_t team, CSR_MATRIX, const product_t* product, index_t base,
                             index_t end, local value_t* terms) {
    enum { PAIRS = ENTRIES_PER_LANE / 2 };
    if (end > base && end < ENTRIES) {
        PACK(index_t, 2) column[PAIRS];
        PACK(value_t, 2) value[PAIRS];
        UNROLLED for (uint j = 0; j < PAIRS; ++j) {
            // Lanes past the end repeat the last pair, which is cheaper than a branch.
            const index_t k = min(base + 2 * (j * LANES + team.lane), (end - 1) / 2 * 2);
            LOAD_PACK(stream_words, columns + k, column[j]);
            LOAD_PACK(stream_words, values + k, value[j]);
        }
        UNROLLED for (uint j = 0; j < ENTRIES_PER_LANE; ++j) {
            terms[2 * (j / 2 * LANES + team.lane) + j % 2] =
                multiply(value[j / 2].at[j % 2], x_at(product, column[j / 2].at[j % 2]));
        }
    } else { // a pair could reach past the arrays
        NOT_UNROLLED for (index_t k = base + team.lane; k < end; k += LANES) {
            terms[k - base] = multiply(values[k], x_at(product, columns[k]));
        }
    }
    lane_barrier(team);
}

// Each run of `width` lanes passes one range of terms, and its first lane gets the sum.
INLINE value_t sum_terms(team_t team, local const value_t* terms, uint begin, uint end, uint width) {
    // A range that would keep its few lanes busy for long is left to the whole team.
    const bool is_long = end - begin > 2 * ENTRIES_PER_LANE * width;
    const uint place = team.lane & (width - 1);
    value_t sum = ZERO;
    if (!is_long)
        for (uint k = begin + place; k < end; k += width) sum = add(sum, terms[k]);
    sum = lane_sum(team, sum, width);

    FOR_EACH_LANE (owner, lane_ballot(team, is_long && place == 0)) {
        const uint range = lane_shuffle(team, begin << 16 | end, owner);
        value_t part = ZERO;
        for (uint k = (range >> 16) + team.lane; k < (range & 0xffff); k += LANES)
            part = add(part, terms[k]);
        part = lane_sum(team, part, LANES);
        if (team.lane == owner) sum = part;
    }
    return sum;
}

// Stores the rows that lie whole in the span and end in this tile. The span's sums of the other two
// rows go to parts[ENDS] and parts[GOES_ON], where the next tile takes the latter up.
INLINE void multiply_tile(team_t team, CSR_MATRIX, product_t* product, cut_t from, cut_t to,
                          index_t span_begin, local value_t* terms, local value_t* parts) {
    // The fewer rows a tile has, the more lanes each gets.
    const index_t rows_end = min(to.row + 1, ROWS);
    const uint width_bits = sub_sat(clz((uint)(rows_end - from.row) - 1), clz((uint)LANES - 1));
    const uint width = 1 << width_bits;
    index_t row = from.row + (team.lane >> width_bits);
    index_t begin = row_offsets[min(row, rows_end)], end = row_offsets[min(row + 1, rows_end)];

    const index_t base = from.entry / 2 * 2;
    multiply_entries(team, size, row_offsets, columns, values, product, base, to.entry, terms);

    // Several rounds only if width is 1.
    NOT_UNROLLED for (index_t first = from.row; first < rows_end; first += LANES) {
        const index_t next_begin = row_offsets[min(row + LANES, rows_end)];
        const index_t next_end = row_offsets[min(row + LANES + 1, rows_end)];
        const value_t earlier = SPAN_TILES > 1 && row == from.row ? parts[GOES_ON] : ZERO;
        // sum_terms synchronises the lanes only through shuffles, which do not order memory.
        if (SPAN_TILES > 1) lane_barrier(team);
        const value_t sum = add(earlier, sum_terms(team, terms, clamp(begin, from.entry, to.entry) - base,
                                      clamp(end, from.entry, to.entry) - base, width));
        if (row < rows_end && (team.lane & (width - 1)) == 0) {
            if (row == to.row)
                parts[GOES_ON] = sum;
            else if (begin < span_begin)
                parts[ENDS] = sum;
            else
                store_row(product, row, sum);
        }
        row += LANES, begin = next_begin, end = next_end;
    }
    lane_barrier(team);
}

KERNEL void csr_tiles(CSR_MATRIX, ulong spans, global cut_t* cuts, PRODUCT_PARAMETERS) {
    DECLARE_TEAM(team);
    DECLARE_PRODUCT(product);
    local value_t all_terms[TEAMS_PER_GROUP][TILE_CAPACITY];
    local value_t all_parts[TEAMS_PER_GROUP][2];
    local value_t* const parts = all_parts[team.in_group];
    const index_t span = (index_t)get_group_id(0) * TEAMS_PER_GROUP + team.in_group;
    if (TEAMS_PER_GROUP > 1 && span >= spans) return;
    if (team.lane == 0) parts[GOES_ON] = ZERO;

    const cut_t start = cuts[span * SPAN_TILES];
    cut_t stop = start;
    NOT_UNROLLED for (uint tile = 1; tile <= SPAN_TILES; ++tile) {
        const cut_t from = stop;
        stop = cuts[span * SPAN_TILES + tile];
        multiply_tile(team, size, row_offsets, columns, values, &product, from, stop, start.entry,
                      all_terms[team.in_group], parts);
    }

    const index_t row = team.lane == ENDS ? start.row : stop.row;
    const bool is_cut = team.lane == ENDS ? start.row < stop.row && row_offsets[row] < start.entry
                                          : team.lane == GOES_ON && row_offsets[row] < stop.entry;
    join_cut_rows(team, is_cut, row, is_cut ? parts[team.lane] : ZERO, span, MAILBOXES(cuts, spans),
                  row_offsets, &product);
}
)CL"
