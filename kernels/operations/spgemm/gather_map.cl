#pragma once
#include "../../formats/csr.cl"
#include "../../formats/spmv/stream.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_gather_map{
.needs = {csr, stream},
.constants = "LONG_CLASSES SHORT SPAN WINDOW",
.text = R"CL(
#line 10 "kernels/operations/spgemm/gather_map.cl"
// A plan's gather map lists the products of each entry of C, so that the numeric phase is one even
// launch, however uneven the rows are (the expansion, sorting and compression of Bell, Dalton and
// Olson, with the first two done once).
//
// A lane sums an entry, in the order of k, which gives the other methods' bits. A *slice* is LANES
// entries with about as many products, and a *step* has a word for each of them:
//     OPENS + its first entry of A
//     for each product, its entry of A counted from that one, and in the lowest `b_bits` that of B
//     OPENS, while a longer entry of the slice goes on
//     CLOSES + the entry of C
// A *span* has the slices that start among SPAN steps, and is the task of LANES work-items.

#define OPENS (2U << 30)
#define CLOSES (3U << 30)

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

// A work-item per entry of C, whose products start at `offsets`. Long entries take longest, so they
// come first, in four classes for each power of two. The others go by length within a WINDOW of
// entries, which share cache lines of A, B and C.
KERNEL void find_entry_keys(ulong n, global const index_t* offsets, global index_t* keys) {
    FOR_EACH (entry, n) {
        const uint length = offsets[entry + 1] - offsets[entry], zeros = clz(length);
        keys[entry] = length > SHORT ? 4 * zeros + (~length << zeros >> 29 & 3)
                                     : LONG_CLASSES + (entry / WINDOW + 1) * SHORT - length;
    }
}

// A work-item per slice of the `count` sorted entries.
KERNEL void count_steps(ulong n, ulong count, global const index_t* entries,
                        global const index_t* offsets, global index_t* steps) {
    FOR_EACH (slice, n) {
        index_t longest = 0;
        for (index_t i = slice * LANES; i < min((ulong)(slice + 1) * LANES, count); ++i)
            longest = max(longest, offsets[entries[i] + 1] - offsets[entries[i]]);
        steps[slice] = longest + 2;
    }
}

// A work-item per lane of a slice. `order` has the products by their entries of C.
KERNEL void write_words(ulong n, ulong count, global const index_t* restrict entries,
                        global const index_t* restrict offsets,
                        global const index_t* restrict first_steps,
                        global const index_t* restrict order, global const index_t* restrict of_a,
                        global const index_t* restrict of_b, uint b_bits,
                        global uint* restrict words) {
    FOR_EACH (i, n) {
        const index_t first = first_steps[i / LANES], last = first_steps[i / LANES + 1] - 1;
        const index_t entry = entries[min((ulong)i, count - 1)];
        const index_t begin = offsets[entry], length = offsets[entry + 1] - begin;
        const index_t first_of_a = of_a[order[begin]];
        global uint* const own = words + i % LANES;
        own[first * LANES] = OPENS + first_of_a;
        for (index_t k = 0; first + 1 + k < last; ++k) {
            const index_t product = order[begin + min(k, length - 1)];
            own[(first + 1 + k) * LANES] =
                k < length ? (of_a[product] - first_of_a) << b_bits | of_b[product] : OPENS;
        }
        own[last * LANES] = i < count ? CLOSES + entry : OPENS;
    }
}

// A work-item per span, and one more, finds its first step.
KERNEL void cut_spans(ulong n, ulong slices, global const index_t* first_steps,
                      global uint* spans) {
    FOR_EACH (span, n)
        spans[span] = first_steps[first_not_below(first_steps, 0, slices, span * SPAN)];
}

DEFINE_STREAM(stream_word, uint)

INLINE uint word_of(uint step, uint end, global const uint* words) {
    return step < end ? stream_word(words + step * LANES) : OPENS;
}

// c(i, j) = the sum of its a(i, k) b(k, j). The factors of STEPS words are under way at once, and
// so are the next words.
KERNEL void sum_gathered(uint n, uint b_bits, global const uint* restrict spans,
                         global const uint* restrict words, global const value_t* restrict a,
                         global const value_t* restrict b, global value_t* restrict c) {
    enum { STEPS = (PREFERS_UNROLLED_LOADS ? 16 : 8) / (sizeof(value_t) > 8 ? 2 : 1) };
    const uint span = get_global_id(0) / LANES;
    if (span >= n) return;
    const uint end = spans[span + 1];
    words += get_global_id(0) % LANES;
    uint next[STEPS], first_of_a = 0;
    UNROLLED for (uint j = 0; j < STEPS; ++j) {
        next[j] = word_of(spans[span] + j, end, words);
    }
    value_t sum = ZERO;
    NOT_UNROLLED for (uint step = spans[span]; step < end; step += STEPS) {
        uint word[STEPS];
        value_t left[STEPS], right[STEPS];
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            word[j] = next[j];
            next[j] = word_of(step + STEPS + j, end, words);
            const bool is_product = word[j] < OPENS;
            if (!is_product) first_of_a = word[j] - OPENS;
            left[j] = is_product ? a[first_of_a + (word[j] >> b_bits)] : ZERO;
            right[j] = is_product ? b[word[j] & ((1U << b_bits) - 1)] : ZERO;
        }
        issue_loads();
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            sum = word[j] < OPENS ? multiply_add(left[j], right[j], sum) : sum;
            if (word[j] >= CLOSES) c[word[j] - CLOSES] = sum, sum = ZERO;
        }
    }
}
)CL"};
}
