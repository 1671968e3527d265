#pragma once
#include "../csr.cl"
#include "product.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file csr_rows{
.needs = {csr, product},
.constants = "BATCHES LANES_PER_ROW PACK_SIZE",
.text = R"CL(
#line 10 "kernels/formats/spmv/csr_rows.cl"
// CSR SpMV for rows of similar length: LANES_PER_ROW lanes share a row, and each takes an aligned
// pack of PACK_SIZE entries at a time. A group takes BATCHES batches of rows, one after the other.
//
// On the H100 this must stay within 32 registers, so that 2048 work-items fit on a multiprocessor.
// Branches around its loads of x push it past that.

// Where the launch is most of the cost, both numbers are 0 and arguments stand for them. The coarse
// levels of multigrid then share one program.
#if LANES_PER_ROW == 0
#define AND_SHAPE , ulong2 shape
#define ROW_LANES (1U << (uint)shape.s0)
#define ROWS_OF(items) ((items) >> (uint)shape.s0)
#define BATCH_COUNT (uint) shape.s1
#else
#define AND_SHAPE
#define ROW_LANES LANES_PER_ROW
#define ROWS_OF(items) ((items) / LANES_PER_ROW)
#define BATCH_COUNT BATCHES
#endif

// What lane `place` of a row's lanes adds to the row.
INLINE value_t sum_packs(sub_group_t sg, csr_t a, const product_t* product, index_t begin,
                         index_t end, uint place, uint lanes) {
    value_t sum = ZERO;
    const index_t first = (begin / PACK_SIZE + place) * PACK_SIZE;
    NOT_UNROLLED for (index_t k = first; k < end; k += lanes * PACK_SIZE) {
        PACK(index_t, PACK_SIZE) column;
        PACK(value_t, PACK_SIZE) value;
        if (k + PACK_SIZE <= a.entries) {
            LOAD_PACK(load_words, a.columns + k, column);
            if (READS_VALUES) LOAD_PACK(load_words, a.values + k, value);
        } else {
            UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) {
                column.at[j] = a.columns[min(k + j, end - 1)];
                value.at[j] = STORED(a.values[min(k + j, end - 1)]);
            }
        }
        // Entries of the neighbouring rows are gathered too and then dropped: without branches all
        // loads are under way at once, in few enough registers to fill the device.
        value_t from_x[PACK_SIZE];
        UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) from_x[j] = x_at(product, column.at[j]);
        UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) {
            ADD_IF(k + j - begin < end - begin, value.at[j], from_x[j], sum);
        }
    }
    return sum;
}

KERNEL void csr_rows(CSR_MATRIX AND_SHAPE, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_CSR(a);
    DECLARE_PRODUCT(product);
    const uint lanes = ROW_LANES, batch_rows = ROWS_OF(GROUP_SIZE);
    const uint slot = sg.id * LANES + sg.lane;
    const uint place = slot & (lanes - 1);
    index_t row = (index_t)get_group_id(0) * BATCH_COUNT * batch_rows + ROWS_OF(slot);
    index_t begin = 0, end = 0;
    if (row < a.rows) begin = a.row_offsets[row], end = a.row_offsets[row + 1];

    NOT_UNROLLED for (uint batch = 0; batch < BATCH_COUNT; ++batch) {
        const index_t next = row + batch_rows;
        index_t next_begin = 0, next_end = 0;
        if (batch + 1 < BATCH_COUNT && next < a.rows)
            next_begin = a.row_offsets[next], next_end = a.row_offsets[next + 1];

        value_t sum = sum_packs(sg, a, &product, begin, end, place, lanes);
        sum = lane_sum(sg, sum, lanes);
        if (row < a.rows && place == 0) store_row(&product, row, sum);
        row = next, begin = next_begin, end = next_end;
    }
    STORE_DOTS(sg, product);
}
)CL"};
}
