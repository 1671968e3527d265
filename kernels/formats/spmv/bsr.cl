#pragma once
#include "product.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file bsr_bands{
.needs = {product},
.constants = "BAND CELL_ORDER LANES_PER_BAND SIDE STEPS",
.text = R"CL(
#line 9 "kernels/formats/spmv/bsr.cl"
// BSR SpMV. LANES_PER_BAND lanes share a band of BAND rows of a row of cells: each takes STEPS
// columns at a time, and uses an element of x for all the rows.

#define BANDS ((SIDE + BAND - 1) / BAND)

// The host's cell_order.
enum { SIDE_BY_SIDE, ROW_MAJOR, COLUMN_MAJOR };

// Where the k-th value of row i lies in a row of cells that has `width` columns.
#define PLACE(i, k, width)                                                                         \
    (CELL_ORDER == SIDE_BY_SIDE ? (i) * (width) + (k)                                              \
     : CELL_ORDER == ROW_MAJOR  ? ((ulong)(k) / SIDE * SIDE + (i)) * SIDE + (k) % SIDE             \
                                : (ulong)(k)*SIDE + (i))

// `shape` has the rows and the columns.
KERNEL void bsr_bands(uint repeats, ulong2 shape, global const index_t* restrict cell_offsets,
                      global const index_t* restrict cell_columns,
                      global const value_t* restrict values, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    const index_t rows = shape.s0, cols = shape.s1;
    const uint slot = sg.id * LANES + sg.lane, place = slot % LANES_PER_BAND;
    FOR_EACH_BATCH (batch) {
        const index_t band = batch * (GROUP_SIZE / LANES_PER_BAND) + slot / LANES_PER_BAND;
        const index_t cell_row = band / BANDS;
        const uint top = band % BANDS * BAND;
        index_t first_cell = 0, width = 0;
        if (cell_row * SIDE < rows) {
            first_cell = cell_offsets[cell_row];
            width = (cell_offsets[cell_row + 1] - first_cell) * SIDE;
        }
        global const value_t* const own =
            values + ((ulong)first_cell * SIDE * SIDE + PLACE((ulong)top, 0, width));

        value_t sum[BAND];
        UNROLLED for (uint i = 0; i < BAND; ++i) sum[i] = ZERO;
        NOT_UNROLLED for (index_t first = place; first < width; first += STEPS * LANES_PER_BAND) {
            index_t column[STEPS];
            value_t value[STEPS][BAND], from_x[STEPS];
            UNROLLED for (uint j = 0; j < STEPS; ++j) {
                const index_t k = min(first + j * LANES_PER_BAND, width - 1);
                column[j] = cell_columns[first_cell + k / SIDE] * SIDE + k % SIDE;
                UNROLLED for (uint i = 0; i < BAND; ++i) {
                    value[j][i] = own[PLACE(SIDE % BAND == 0 || top + i < SIDE ? i : 0, k, width)];
                }
            }
            UNROLLED for (uint j = 0; j < STEPS; ++j) from_x[j] =
                x_at(&product, min(column[j], cols - 1));
            UNROLLED for (uint j = 0; j < STEPS; ++j) {
                const bool counts = column[j] < cols && first + j * LANES_PER_BAND < width;
                UNROLLED for (uint i = 0; i < BAND; ++i) {
                    ADD_IF(counts, value[j][i], from_x[j], sum[i]);
                }
            }
        }
        UNROLLED_UNLESS_BARRIERS for (uint i = 0; i < BAND; ++i) sum[i] =
            lane_sum(sg, sum[i], LANES_PER_BAND);
        // Neighbouring lanes store neighbouring rows.
        UNROLLED for (uint first = 0; first < BAND; first += LANES_PER_BAND) {
            value_t total = sum[first];
            UNROLLED for (uint i = first + 1; i < BAND; ++i) total =
                first + place >= i ? sum[i] : total;
            const uint i = first + place;
            if (i < BAND && top + i < SIDE && cell_row * SIDE + top + i < rows)
                store_row(&product, cell_row * SIDE + top + i, total);
        }
    }
    STORE_DOTS(sg, product);
}
)CL"};
}
