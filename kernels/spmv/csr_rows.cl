R"CL(
#line 3 "kernels/spmv/csr_rows.cl"
// CSR SpMV for rows of similar length: LANES_PER_ROW lanes share a row, and each takes an aligned
// pack of PACK_SIZE entries at a time. Entries of a pack that lie outside the row never meet x.

KERNEL void csr_rows(CSR_MATRIX, PRODUCT_PARAMETERS) {
    DECLARE_TEAM(team);
    DECLARE_PRODUCT(product);
    const uint slot = team.in_group * LANES + team.lane;
    const index_t row = get_group_id(0) * (GROUP_SIZE / LANES_PER_ROW) + slot / LANES_PER_ROW;
    const uint place = slot % LANES_PER_ROW;
    index_t begin = 0, end = 0;
    if (row < ROWS) begin = row_offsets[row], end = row_offsets[row + 1];

    value_t sum = ZERO;
    NOT_UNROLLED for (index_t k = (begin / PACK_SIZE + place) * PACK_SIZE; k < end;
                             k += LANES_PER_ROW * PACK_SIZE) {
        PACK(index_t, PACK_SIZE) column;
        PACK(value_t, PACK_SIZE) value;
        if (k + PACK_SIZE <= ENTRIES) {
            LOAD_PACK(load_words, columns + k, column);
            LOAD_PACK(load_words, values + k, value);
        } else {
            UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) {
                column.at[j] = columns[min(k + j, end - 1)];
                value.at[j] = values[min(k + j, end - 1)];
            }
        }
        // All loads are under way before the first is used.
        value_t from_x[PACK_SIZE];
        UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) {
            if (k + j - begin < end - begin) from_x[j] = x_at(&product, column.at[j]);
        }
        UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) {
            if (k + j - begin < end - begin) sum = multiply_add(value.at[j], from_x[j], sum);
        }
    }
    sum = lane_sum(team, sum, LANES_PER_ROW);
    if (row < ROWS && place == 0) {
        add_to_dot(&product, row, sum);
        store_row(&product, row, sum);
    }
    STORE_DOT(team, product);
}
)CL"
