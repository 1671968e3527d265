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
//     OPENS + the entry's *base* in A, unless this slice and the one before have a single base
//     for each product, its entry of A counted from the base, and in the lowest `b_bits` that of B
//     OPENS + the base, while a longer entry of the slice goes on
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

// A work-item per sorted entry. `order` has the products by their entries of C. A base is rounded
// down where the words have the bits for that, so that neighbours share it.
KERNEL void find_bases(ulong n, global const index_t* entries, global const index_t* offsets,
                       global const index_t* order, global const index_t* of_a, uint b_bits,
                       global index_t* bases) {
    FOR_EACH (i, n) {
        const uint first = of_a[order[offsets[entries[i]]]],
                   last = of_a[order[offsets[entries[i] + 1] - 1]], reach = INT_MAX >> b_bits;
        bases[i] = (first ^ last) <= reach ? first & ~reach : first;
    }
}

// A work-item per slice of the `count` sorted entries.
KERNEL void count_steps(ulong n, ulong count, global const index_t* entries,
                        global const index_t* offsets, global const index_t* bases,
                        global index_t* opens, global index_t* steps) {
    FOR_EACH (slice, n) {
        const index_t begin = slice * LANES;
        index_t longest = 0, differences = 0;
        for (index_t i = begin; i < min((ulong)begin + LANES, count); ++i) {
            longest = max(longest, offsets[entries[i] + 1] - offsets[entries[i]]);
            differences |=
                (bases[i] ^ bases[begin]) | (bases[i] ^ bases[i < LANES ? i : i - LANES]);
        }
        opens[slice] = differences != 0;
        steps[slice] = opens[slice] + longest + 1;
    }
}

// A work-item per lane of a slice.
KERNEL void write_words(ulong n, ulong count, global const index_t* restrict entries,
                        global const index_t* restrict offsets,
                        global const index_t* restrict bases, global const index_t* restrict opens,
                        global const index_t* restrict first_steps,
                        global const index_t* restrict order, global const index_t* restrict of_a,
                        global const index_t* restrict of_b, uint b_bits,
                        global uint* restrict words) {
    FOR_EACH (i, n) {
        const index_t slice = i / LANES, last = first_steps[slice + 1] - 1;
        const bool has_entry = i < count;
        const index_t base = has_entry ? bases[i] : 0, entry = has_entry ? entries[i] : 0;
        const index_t end = has_entry ? offsets[entry + 1] : 0;
        global uint* const own = words + i % LANES;
        index_t step = first_steps[slice];
        if (opens[slice]) own[step++ * LANES] = OPENS + base;
        for (index_t k = offsets[entry]; step < last; ++k, ++step)
            own[step * LANES] =
                k < end ? (of_a[order[k]] - base) << b_bits | of_b[order[k]] : OPENS + base;
        own[last * LANES] = has_entry ? CLOSES + entry : OPENS;
    }
}

// A work-item per span, and one more, finds its first step and base.
KERNEL void cut_spans(ulong n, ulong slices, global const index_t* first_steps,
                      global const index_t* bases, global uint2* spans) {
    FOR_EACH (span, n) {
        const index_t slice = first_not_below(first_steps, 0, slices, span * SPAN);
        spans[span] =
            (uint2)((uint)first_steps[slice], slice < slices ? (uint)bases[slice * LANES] : 0U);
    }
}

DEFINE_STREAM(stream_word, uint)

INLINE uint word_of(uint step, uint end, global const uint* words) {
    return step < end ? stream_word(words + step * LANES) : OPENS;
}

// c(i, j) = the sum of its a(i, k) b(k, j). The factors of STEPS words are under way at once, and
// so are the next words.
KERNEL void sum_gathered(uint n, uint b_bits, global const uint2* restrict spans,
                         global const uint* restrict words, global const value_t* restrict a,
                         global const value_t* restrict b, global value_t* restrict c) {
    enum { STEPS = (PREFERS_UNROLLED_LOADS ? 16 : 8) / (sizeof(value_t) > 8 ? 2 : 1) };
    const uint span = get_global_id(0) / LANES;
    if (span >= n) return;
    const uint begin = spans[span].s0, end = spans[span + 1].s0;
    words += get_global_id(0) % LANES;
    uint next[STEPS], base = spans[span].s1;
    UNROLLED for (uint j = 0; j < STEPS; ++j) {
        next[j] = word_of(begin + j, end, words);
    }
    value_t sum = ZERO;
    NOT_UNROLLED for (uint step = begin; step < end; step += STEPS) {
        uint word[STEPS];
        value_t left[STEPS], right[STEPS];
        UNROLLED for (uint j = 0; j < STEPS; ++j) {
            word[j] = next[j];
            next[j] = word_of(step + STEPS + j, end, words);
            const bool is_product = word[j] < OPENS;
            if (!is_product && word[j] < CLOSES) base = word[j] - OPENS;
            left[j] = is_product ? a[base + (word[j] >> b_bits)] : ZERO;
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
