#pragma once
#include "product.cl"
#include "stream.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file coo_spans{
.needs = {product, stream},
.constants = "HOT PACK_SIZE STREAMED",
.text = R"CL(
#line 10 "kernels/formats/spmv/coo.cl"
// COO SpMV as a flat segmented sum. A sub-group takes a span of `span` entries, a lane PACK_SIZE
// neighbours at a time, and a row is stored by the lane that has its last entry. What a span holds
// of a row that goes on is its carry, which a second kernel adds. Rows without entries are not
// visited.
//
// If HOT is not 0, a column past the last stands for one of up to HOT much used elements of x,
// which each group keeps in local memory.

// STREAMED leaves the cache to x altogether. Otherwise it keeps the indices, which lanes share.
#if STREAMED
#define load_indices stream_words
#else
#define load_indices load_words
#endif

typedef struct {
    index_t entries, cols;
    global const index_t *rows, *columns;
    global const value_t* values;
    local const value_t* hot;
} coo_t;

typedef struct {
    value_t sum;
    index_t row; // NO_INDEX if the span ends with its row
} carry_t;

INLINE value_t hot_or_cold(coo_t a, const product_t* product, index_t column) {
    if (!HOT) return x_at(product, column);
    const bool is_hot = column >= a.cols;
    const value_t cold = x_at(product, is_hot ? 0 : column),
                  hot = a.hot[min(column - a.cols, (index_t)HOT - 1)];
    return is_hot ? hot : cold;
}

INLINE void multiply_span(sub_group_t sg, coo_t a, product_t* product, index_t begin, index_t end,
                          global carry_t* carry) {
    value_t carried = ZERO;
    index_t open_row = NO_INDEX;
    NOT_UNROLLED for (index_t first = begin; first < min(end, a.entries);
                      first += LANES * PACK_SIZE) {
        const index_t k = first + sg.lane * PACK_SIZE;
        PACK(index_t, PACK_SIZE) row, column;
        PACK(value_t, PACK_SIZE) term;
        index_t row_after = NO_INDEX;
        if (k + PACK_SIZE < a.entries) {
            LOAD_PACK(load_indices, a.columns + k, column);
            LOAD_PACK(load_indices, a.rows + k, row);
            row_after = STREAMED ? stream_index(a.rows + k + PACK_SIZE) : a.rows[k + PACK_SIZE];
            if (READS_VALUES) LOAD_PACK(stream_words, a.values + k, term);
        } else { // places past the end form one more row, which is never stored
            UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) {
                column.at[j] = a.columns[min(k + j, a.entries - 1)];
                term.at[j] = STORED(a.values[min(k + j, a.entries - 1)]);
                row.at[j] = k + j < a.entries ? a.rows[k + j] : NO_INDEX;
            }
        }
        value_t from_x[PACK_SIZE];
        UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) from_x[j] =
            hot_or_cold(a, product, column.at[j]);

        bool ends[PACK_SIZE];
        value_t open = sg.lane == 0 ? carried : ZERO;
        UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) {
            term.at[j] = multiply(term.at[j], from_x[j]);
            ends[j] = row.at[j] != (j + 1 < PACK_SIZE ? row.at[(j + 1) % PACK_SIZE] : row_after);
            open = ends[j] ? ZERO : add(open, term.at[j]);
        }
        // A lane's open sum reaches back to the last lane in which a row ended.
        const lane_mask enders = lane_ballot(sg, row.at[0] != row_after);
        const uint opener = highest_lane((enders & (2 * lanes_below(sg.lane) + 1)) | 1);
        open = lane_running_sum(sg, open, sg.lane - opener);
        const value_t passed = lane_shuffle_value(sg, open, (sg.lane - 1) % LANES);

        value_t sum = sg.lane == 0 ? carried : passed;
        UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) {
            sum = add(sum, term.at[j]);
            if (ends[j]) store_row(product, row.at[j], sum), sum = ZERO;
        }
        carried = sg.lane == 0 ? passed : open;
        open_row = ends[PACK_SIZE - 1] ? NO_INDEX : row_after;
    }
    if (sg.lane == LANES - 1) carry->sum = carried, carry->row = open_row;
}

#if HOT
#define HOT_PARAMETERS ulong hot_count, global const value_t *restrict hot,
#else
#define HOT_PARAMETERS
#endif

// `size` has the entries and the columns, and `starts` where the columns and the values start, both
// multiples of 4.
KERNEL void coo_spans(ulong2 size, ulong2 starts, uint span, global const index_t* restrict rows,
                      global const index_t* restrict columns, global const value_t* restrict values,
                      global carry_t* restrict carries, HOT_PARAMETERS PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    local value_t cache[HOT ? HOT : 1];
    const coo_t a = {size.s0, size.s1, rows, columns + starts.s0, values + starts.s1, cache};
#if HOT
    for (uint i = get_local_id(0); i < hot_count; i += GROUP_SIZE) cache[i] = hot[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    NOT_UNROLLED for (index_t number = sub_group_number(sg); number * span < a.entries;
                      number += (index_t)get_num_groups(0) * SUB_GROUPS) {
        multiply_span(sg, a, &product, number * span, (number + 1) * span, carries + number);
        if (!HOT) break; // only a group that filled its cache stays for more
    }
}

// A work-item per span. The first carry of a row adds them all, with its sub-group's help if there
// are several. Launched with beta = 1.
KERNEL void add_carries(ulong spans, global const carry_t* restrict carries, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    enum { ALONE = 4 };
    const index_t first = sub_group_number(sg) * LANES, own = first + sg.lane;
    index_t row = own < spans ? carries[own].row : NO_INDEX;
    if (row != NO_INDEX && own > 0 && carries[own - 1].row == row) row = NO_INDEX;
    const bool is_long = row != NO_INDEX && own + ALONE < spans && carries[own + ALONE].row == row;

    value_t sum = ZERO;
    if (row != NO_INDEX && !is_long)
        for (index_t s = own; s < spans && carries[s].row == row; ++s)
            sum = add(sum, carries[s].sum);
    FOR_EACH_LANE (owner, lane_ballot(sg, is_long)) {
        const index_t long_row = carries[first + owner].row;
        value_t part = ZERO;
        bool goes_on = true;
        for (index_t s = first + owner + sg.lane; goes_on; s += ALONE * LANES)
            UNROLLED for (uint j = 0; j < ALONE; ++j) {
                const carry_t carry = carries[min((ulong)s + j * LANES, spans - 1)];
                goes_on = carry.row == long_row && s + j * LANES < spans;
                part = goes_on ? add(part, carry.sum) : part;
            }
        part = lane_sum(sg, part, LANES);
        if (sg.lane == owner) sum = part;
    }
    if (row != NO_INDEX) store_row(&product, row, sum);
}
)CL"};
}
