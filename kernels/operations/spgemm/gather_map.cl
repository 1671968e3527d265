#pragma once
#include "../../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_gather_map{
.needs = {csr},
.constants = "SPAN STEPS",
.text = R"CL(
#line 9 "kernels/operations/spgemm/gather_map.cl"
// A plan's gather map lists all products in the order of the entries of C that they go to, so that
// the numeric phase is one segmented sum, however uneven the rows are (the expansion, sorting and
// compression of Bell, Dalton and Olson, with the first two done once).
//
// A product is a word. Its top bit says that it is the last of its entry. Below that is its entry
// of A, counted from the span's first, and in the lowest `b_bits` its entry of B. A *span* has the
// entries of C that start among SPAN products, and is a sub-group's task.

#define IS_LAST (1U << 31)

// One more follows the last.
typedef struct __attribute__((aligned(16))) {
    uint first_product, first_of_c, first_of_a, spare;
} span_t;

// A work-item per entry of A.
KERNEL void count_products(ulong n, global const index_t* a_columns,
                           global const index_t* b_offsets, global index_t* counts) {
    FOR_EACH (k, n) counts[k] = b_offsets[a_columns[k] + 1] - b_offsets[a_columns[k]];
}

// A work-item per product finds its entries of A, B and C. The pattern has a row for each entry of
// A, with that one's products.
KERNEL void expand_products(CSR_PATTERN, global const index_t* a_rows,
                            global const index_t* a_columns, global const index_t* b_offsets,
                            global const index_t* b_columns, global const index_t* c_offsets,
                            global const index_t* c_columns, global index_t* of_a,
                            global index_t* of_b, global index_t* of_c) {
    FOR_EACH_ENTRY (product, k, size, row_offsets) {
        const index_t row = a_rows[k], entry = b_offsets[a_columns[k]] + product - row_offsets[k];
        of_a[product] = k, of_b[product] = entry;
        of_c[product] =
            first_not_below(c_columns, c_offsets[row], c_offsets[row + 1], b_columns[entry]);
    }
}

INLINE index_t span_start(ulong number, index_t products, global const index_t* sorted_of_c) {
    if (number == 0) return 0;
    const index_t nominal = min(number * SPAN, (ulong)products);
    return first_not_below(sorted_of_c, nominal, products, sorted_of_c[nominal - 1] + 1);
}

// A sub-group per span, and one more. `order` has the products by their entries of C. Sets
// `is_too_wide` if a word lacks the bits.
KERNEL void pack_products(ulong n, ulong products, global const index_t* sorted_of_c,
                          global const index_t* order, global const index_t* of_a,
                          global const index_t* of_b, uint b_bits, global span_t* spans,
                          global uint* words, global uint* is_too_wide) {
    DECLARE_SUB_GROUP(sg);
    const index_t number = sub_group_number(sg);
    if (number > n) return;
    const index_t begin = span_start(number, products, sorted_of_c),
                  end = span_start(number + 1, products, sorted_of_c);
    index_t least = NO_INDEX;
    for (index_t i = begin + sg.lane; i < end; i += LANES) least = min(least, of_a[order[i]]);
    least = lane_least(sg, least);
    const span_t span = {begin, begin < end ? sorted_of_c[begin] : 0, least, 0};
    if (sg.lane == 0) spans[number] = span;
    for (index_t i = begin + sg.lane; i < end; i += LANES) {
        const index_t k = of_a[order[i]] - least;
        const bool is_last = i + 1 == end || sorted_of_c[i + 1] != sorted_of_c[i];
        words[i] = (is_last ? IS_LAST : 0) | k << b_bits | of_b[order[i]];
        if (k >> (31 - b_bits) != 0) atomic_or(is_too_wide, 1);
    }
}

// c(i, j) = the sum of its a(i, k) b(k, j). A lane per product fetches the factors, with STEPS
// loads under way. Then a lane per entry sums in the order of k, which gives the other methods'
// bits.
KERNEL void sum_gathered(uint n, uint b_bits, global const span_t* restrict spans,
                         global const uint* restrict words, global const value_t* restrict a,
                         global const value_t* restrict b, global value_t* restrict c) {
    DECLARE_SUB_GROUP(sg);
    enum { ROUND = STEPS * LANES };
    local value_t lefts[SUB_GROUPS][ROUND], rights[SUB_GROUPS][ROUND];
    local ushort all_starts[SUB_GROUPS][ROUND + 2];
    local ushort* const starts = all_starts[sg.id];
    const uint number = sub_group_number(sg);
    if (number >= n) return;
    const span_t span = spans[number];
    const uint end = spans[number + 1].first_product;
    c += span.first_of_c;
    value_t carry = ZERO; // of the entry that the last round left open
    NOT_UNROLLED for (uint first = span.first_product; first < end; first += ROUND) {
        uint word[STEPS];
        UNROLLED for (uint j = 0; j < STEPS; ++j) word[j] =
            words[min(first + j * LANES + sg.lane, end - 1)];
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            const uint place = j * LANES + sg.lane;
            lefts[sg.id][place] = a[span.first_of_a + ((word[j] & ~IS_LAST) >> b_bits)];
            rights[sg.id][place] = b[word[j] & ((1U << b_bits) - 1)];
        }
        uint ended = 0;
        UNROLLED_UNLESS_BARRIERS for (uint j = 0; j < STEPS; ++j) {
            const uint place = j * LANES + sg.lane;
            const bool is_last = word[j] >= IS_LAST && first + place < end;
            const lane_mask lasts = lane_ballot(sg, is_last);
            if (is_last) starts[ended + popcount(lasts & lanes_below(sg.lane)) + 1] = place + 1;
            ended += popcount(lasts);
        }
        if (sg.lane == 0) starts[0] = 0, starts[ended + 1] = min(end - first, (uint)ROUND);
        lane_barrier(sg);
        value_t sum = ZERO;
        for (uint entry = sg.lane; entry <= ended; entry += LANES) {
            sum = entry == 0 ? carry : ZERO;
            for (uint k = starts[entry], last = starts[entry + 1]; k < last; ++k)
                sum = multiply_add(lefts[sg.id][k], rights[sg.id][k], sum);
            if (entry < ended) c[entry] = sum;
        }
        carry = lane_shuffle_value(sg, sum, ended % LANES);
        c += ended;
        lane_barrier(sg);
    }
}
)CL"};
}
