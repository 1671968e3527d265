R"CL(
#line 3 "kernels/spgemm/ways.cl"
// A row of C is short if it takes at most WAYS rows of B, of at most LONGEST_WAY entries each.
// An entry of such a row has a code, with a digit for each of those ways: which entry of that row
// of B goes into it, counted from 1, or 0 for none.

#define WAYS 8
#define DIGIT_BITS 4
#define LONGEST_WAY ((1U << DIGIT_BITS) - 1)
#define FOR_EACH_WAY(w) UNROLLED for (uint w = 0; w < WAYS; ++w)

// As wide as a column, so that codes can wait in the place of C's columns.
#if CODES_AS_COLUMNS
typedef index_t code_t;
#else
typedef uint code_t;
#endif

INLINE run_t row_if_any(pattern_t a, ulong row, ulong rows) {
    const run_t none = {0, 0};
    return row < rows ? whole_row(a, row) : none;
}

// Finds where the rows of B begin and end that `left` names. Returns whether they make a short row.
INLINE bool open_ways(run_t left, pattern_t a, pattern_t b, index_t* begin, index_t* end) {
    const uint ways = left.length <= WAYS ? left.length : 0;
    global const index_t* const names = a.columns + left.begin;
    index_t row[WAYS], longest = 0;
    FOR_EACH_WAY (w) row[w] = w < ways ? names[w] : 0;
    FOR_EACH_WAY (w) {
        global const index_t* const offsets = b.offsets + row[w];
        begin[w] = w < ways ? offsets[0] : 0, end[w] = w < ways ? offsets[1] : 0;
        longest = max(longest, end[w] - begin[w]);
    }
    return left.length <= WAYS && longest <= LONGEST_WAY;
}
)CL"
