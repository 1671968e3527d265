R"CL(
#line 3 "kernels/spmv/csr_tiles.cl"
// CSR SpMV for any row lengths, balanced by entries: a team takes one tile. It multiplies the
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

KERNEL void csr_tiles(CSR_MATRIX, ulong count, global tile_t* tiles, PRODUCT_PARAMETERS) {
    DECLARE_TEAM(team);
    DECLARE_PRODUCT(product);
    local value_t all_terms[TEAMS_PER_GROUP][TILE_CAPACITY];
    local value_t all_parts[TEAMS_PER_GROUP][2];
    local value_t* const terms = all_terms[team.in_group];
    local value_t* const parts = all_parts[team.in_group];

    // Spare teams of the last group get an empty tile.
    const index_t t = min((ulong)get_group_id(0) * TEAMS_PER_GROUP + team.in_group, count);
    const index_t next = min((ulong)t + 1, count);
    const index_t first_row = tiles[t].row, begin = tiles[t].entry;
    const index_t last_row = tiles[next].row, end = tiles[next].entry;

    // The fewer rows a tile has, the more lanes each gets.
    const uint row_count = min(last_row + 1, ROWS) - first_row;
    const uint width_bits = sub_sat(clz(row_count - 1), clz((uint)LANES - 1));
    const uint width = 1 << width_bits;
    const bool leads = (team.lane & (width - 1)) == 0;
    index_t row = first_row + (team.lane >> width_bits);
    index_t row_begin = row_offsets[min(row, ROWS)], row_end = row_offsets[min(row + 1, ROWS)];

    const index_t base = begin / 2 * 2;
    multiply_entries(team, size, row_offsets, columns, values, &product, base, end, terms);

    for (uint done = 0; done < row_count; done += LANES) { // several rounds only if width is 1
        const index_t next_begin = row_offsets[min(row + LANES, min(last_row + 1, ROWS))];
        const index_t next_end = row_offsets[min(row + LANES + 1, min(last_row + 1, ROWS))];
        const value_t sum = sum_terms(team, terms, clamp(row_begin, begin, end) - base,
                                      clamp(row_end, begin, end) - base, width);
        if (leads && row - first_row < row_count) {
            add_to_dot(&product, row, sum);
            if (row == last_row)
                parts[GOES_ON] = sum;
            else if (row_begin < begin)
                parts[ENDS] = sum;
            else
                store_row(&product, row, sum);
        }
        row += LANES, row_begin = next_begin, row_end = next_end;
    }
    lane_barrier(team);

    row = team.lane == ENDS ? first_row : last_row;
    const bool is_cut = team.lane == ENDS ? first_row < last_row && row_offsets[row] < begin
                                          : team.lane == GOES_ON && row_offsets[row] < end;
    join_cut_rows(team, is_cut, row, is_cut ? parts[team.lane] : ZERO, t, tiles, row_offsets,
                  &product);
    STORE_DOT(team, product);
}
)CL"
