#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file arrange{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/preconditioners/arrange.cl"
// Carries a matrix's values to the pattern that a preconditioner works on.
//
// An entry's origin is the number of the matrix's entry, counted from 1. It is negative for the
// conjugate of that, and 0 for an entry that was added.

#if IS_INTEGER

KERNEL void number_entries(ulong n, global value_t* origins) {
    FOR_EACH (entry, n) origins[entry] = entry + 1;
}

KERNEL void flag_in_blocks(CSR_PATTERN, global const index_t* columns, ulong block_rows,
                           global index_t* flags) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets)
        flags[entry] = columns[entry] / block_rows == row / block_rows;
}

#else

KERNEL void take_values(ulong n, global const index_t* origins, global const value_t* from,
                        global value_t* to) {
    FOR_EACH (entry, n) {
        const index_t origin = origins[entry];
        const bool is_negative = origin > NO_INDEX / 2;
        to[entry] = origin == 0 ? ZERO : is_negative ? conjugate(from[~origin]) : from[origin - 1];
    }
}

// A work-item per row of a pattern with a full diagonal.
KERNEL void shift_diagonal(ulong n, global const index_t* row_offsets,
                           global const index_t* columns, real_t shift, global value_t* values) {
    FOR_EACH (row, n) {
        const index_t begin = row_offsets[row], end = row_offsets[row + 1];
        global value_t* const diagonal = values + first_not_below(columns, begin, end, row);
        real_t largest = 0;
        for (index_t entry = begin; is_zero(*diagonal) && entry < end; ++entry)
            largest = fmax(largest, magnitude(values[entry]));
        *diagonal += (*diagonal + from_real(largest)) * shift;
    }
}

#endif
)CL"};
}
