#pragma once
#include "merge_codes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_decode{
.needs = {spgemm_merge_codes},
.constants = "CODES_AS_COLUMNS MERGED_ROWS",
.text = R"CL(
#line 9 "kernels/operations/spgemm/decode.cl"
// The numeric phase for short rows of C: c(i, j) is the sum of a(i, k) b(k, j) over the digits of
// its code.
//
// A sub-group takes `sub_group_rows` rows. First each lane notes one row's factors a(i, k), and
// where its rows of B start. Then the lanes take the entries of all those rows in turn, so that
// their accesses are coalesced. With CODES_AS_COLUMNS, the codes are replaced by the entries'
// columns.

typedef struct __attribute__((aligned(16))) {
    value_t factor;
    index_t before; // the entry of B before the merged row's first
} merged_row_t;

typedef struct {
    merged_row_t merged[MERGED_ROWS][LANES];
    index_t shifts[LANES]; // from an entry's number within the sub-group to its number in C
    uint ends[LANES];
} decode_memory;

// A binary search for the lane whose row has the sub-group's entry `number`.
INLINE uint lane_with_entry(local const decode_memory* memory, uint number) {
    uint lane = 0;
    UNROLLED for (uint step = LANES / 2; step != 0; step /= 2) {
        if (memory->ends[lane + step - 1] <= number) lane += step;
    }
    return lane;
}

KERNEL void decode_rows(ulong rows, uint sub_group_rows, OPERAND(a), OPERAND(b),
                        global const index_t* c_offsets, global code_t* codes,
                        global value_t* restrict c_values ARGUMENTS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_OPERAND(a);
    DECLARE_OPERAND(b);
    local decode_memory memories[SUB_GROUPS];
    local decode_memory* const memory = memories + sg.id;
    FOR_EACH_TASK (task, ((uint)rows + sub_group_rows - 1) / sub_group_rows) {
        const index_t first_row = task * sub_group_rows,
                      row = sg.lane < sub_group_rows ? first_row + sg.lane : rows;
        const run_t a_row = row_if_any(a, row, rows);
        const matrix_t c = {c_offsets};
        run_t own = row_if_any(c, row, rows);
        index_t named[MERGED_ROWS], begin[MERGED_ROWS], end[MERGED_ROWS];
        value_t factor[MERGED_ROWS];
        FOR_EACH_MERGED_ROW (w) {
            factor[w] = w < a_row.length && a_row.length <= MERGED_ROWS
                            ? left_value(a, row, a_row.begin + w)
                            : ZERO;
        }
        if (!open_merged_rows(row, a_row, a, b, named, begin, end)) own.length = 0;
        const uint own_end = lane_inclusive_scan(sg, own.length);
        const uint count = lane_shuffle(sg, own_end, LANES - 1);
        lane_barrier(sg);
        FOR_EACH_MERGED_ROW (w) {
            const merged_row_t merged_row = {factor[w], begin[w] - 1};
            if (w < a_row.length) memory->merged[w][sg.lane] = merged_row;
        }
        memory->ends[sg.lane] = own_end;
        memory->shifts[sg.lane] = own.begin - (own_end - own.length);
        lane_barrier(sg);

        // Each lane asks for its next code before it works on this one.
        uint next_lane = lane_with_entry(memory, sg.lane);
        index_t next_entry = memory->shifts[next_lane] + sg.lane;
        uint next_code = sg.lane < count ? codes[next_entry] : 0;
        for (uint number = sg.lane + LANES; next_code != 0; number += LANES) {
            const uint lane = next_lane, code = next_code;
            const index_t entry = next_entry;
            next_lane = lane_with_entry(memory, number);
            next_entry = memory->shifts[next_lane] + number;
            next_code = number < count ? codes[next_entry] : 0;

            value_t term[MERGED_ROWS];
            index_t source_row = 0, source = 0;
            FOR_EACH_MERGED_ROW (w) {
                const uint digit = code >> DIGIT_BITS * w & LONGEST_MERGED_ROW;
                if (digit == 0) continue;
                source = memory->merged[w][lane].before + digit;
                source_row = left_column(a, first_row + lane, a.row_offsets[first_row + lane] + w);
                term[w] = right_value(b, source_row, source);
            }
            if (CODES_AS_COLUMNS) codes[entry] = right_column(b, source_row, source);
            value_t sum = ZERO;
            FOR_EACH_MERGED_ROW (w)
                if (code >> DIGIT_BITS * w & LONGEST_MERGED_ROW)
                    sum = multiply_add(memory->merged[w][lane].factor, term[w], sum);
            c_values[entry] = sum;
        }
    }
}
)CL"};
}
