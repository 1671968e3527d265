#pragma once
#include "operands.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_merge_codes{
.needs = {spgemm_operands},
.constants = "CODES_AS_COLUMNS MERGED_ROWS",
.text = R"CL(
#line 9 "kernels/operations/spgemm/merge_codes.cl"
// Row i of C is the k-way merge of the rows of B that row i of A names (the row merging of Gremse
// and others, "GPU-accelerated sparse matrix-matrix multiplication by iterative row merging",
// 2015). One lane can do that in registers if the row is *short*: it takes at most MERGED_ROWS rows
// of B, of at most LONGEST_MERGED_ROW entries each.
//
// The merge gives each entry of C a 32-bit code, with a digit for each merged row. The digit says
// which entry of that row of B has the column, counted from 1, or is 0 for none. So the code 0x301
// stands for a(i, first) times entry 1 of the first row, plus a(i, third) times entry 3 of the
// third.

#define DIGIT_BITS (32 / MERGED_ROWS)
#define LONGEST_MERGED_ROW ((1U << DIGIT_BITS) - 1)
#define FOR_EACH_MERGED_ROW(w) UNROLLED for (uint w = 0; w < MERGED_ROWS; ++w)

// As wide as a column, so that codes can wait in the place of C's columns.
#if CODES_AS_COLUMNS
typedef index_t code_t;
#else
typedef uint code_t;
#endif

INLINE run_t row_if_any(matrix_t a, ulong row, ulong rows) {
    const run_t none = {0, 0};
    return row < rows ? whole_row(a, row) : none;
}

// Finds the rows of B that `a_row`, row `number` of A, names, and where they begin and end. Returns
// whether they make a short row of C.
INLINE bool open_merged_rows(index_t number, run_t a_row, matrix_t a, matrix_t b, index_t* row,
                             index_t* begin, index_t* end) {
    const uint merged = a_row.length <= MERGED_ROWS ? a_row.length : 0;
    index_t longest = 0;
    FOR_EACH_MERGED_ROW (w)
        row[w] = w < merged ? left_column(a, number, (ulong)a_row.begin + w) : 0;
    FOR_EACH_MERGED_ROW (w) {
        global const index_t* const offsets = b.row_offsets + row[w];
        begin[w] = w < merged ? offsets[0] : 0, end[w] = w < merged ? offsets[1] : 0;
        longest = max(longest, end[w] - begin[w]);
    }
    return a_row.length <= MERGED_ROWS && longest <= LONGEST_MERGED_ROW;
}
)CL"};
}
