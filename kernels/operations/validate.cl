#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file validate{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/operations/validate.cl"
// Checks a user's CSR arrays. Built with 64-bit integers as values. A total is 0 if all is well, or
// else the first row that is not, counted from the end.

KERNEL void find_falling_offset(ulong n, global const index_t* row_offsets,
                                global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t from_end = 0;
    FOR_EACH (row, n)
        if (row_offsets[row + 1] < row_offsets[row]) from_end = max(from_end, (value_t)(n - row));
    store_partial(sg, MAXIMUM, from_end, partials);
}

// A work-item per entry, once the offsets are known to be right.
KERNEL void find_unsorted_row(ulong n, CSR_PATTERN, global const index_t* columns,
                              global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t from_end = 0;
    index_t row = 0;
    FOR_EACH (entry, n) {
        if (entry == 0 || columns[entry - 1] < columns[entry]) continue;
        row = row_of(entry, row, size.s0, row_offsets);
        if (row_offsets[row] != entry) from_end = max(from_end, (value_t)(size.s0 - row));
    }
    store_partial(sg, MAXIMUM, from_end, partials);
}
)CL"};
}
