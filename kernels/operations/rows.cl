#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file take_rows{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/operations/rows.cl"
// Builds each row of C from neighbouring entries of a row of A.

// Row i comes from row `list[i]`, or without a list from `first_row` + i. It takes the columns from
// `columns.s0` up to `columns.s1` whose distance to the right of the diagonal is within `band`.
KERNEL void find_runs(ulong n, NAMED_CSR(a), global const index_t* list, ulong first_row,
                      ulong2 columns, long2 band, global index_t* begins, global index_t* lengths) {
    FOR_EACH (i, n) {
        const long row = list ? list[i] : first_row + i;
        const index_t low = clamp(add_sat(row, band.s0), (long)columns.s0, (long)columns.s1);
        const index_t high = clamp(add_sat(add_sat(row, band.s1), 1L), (long)low, (long)columns.s1);
        const index_t begin = first_not_below(a_columns, a_offsets[row], a_offsets[row + 1], low);
        begins[i] = begin;
        lengths[i] = first_not_below(a_columns, begin, a_offsets[row + 1], high) - begin;
    }
}

KERNEL void copy_runs(NAMED_CSR(a), global const index_t* begins, ulong first_column,
                      CSR_RESULT(c)) {
    FOR_EACH_ENTRY (entry, row, c_size, c_offsets) {
        const index_t from = begins[row] + (entry - c_offsets[row]);
        c_columns[entry] = a_columns[from] - first_column, c_values[entry] = a_values[from];
    }
}
)CL"};
}
