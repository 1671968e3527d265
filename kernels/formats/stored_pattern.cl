#pragma once
#include "readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file stored_pattern{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/stored_pattern.cl"
// The CSR pattern of a matrix in any format.

// A work-item per row. It does not use the matrix's row offsets.
KERNEL void read_lengths(ulong n, MATRIX, global index_t* lengths) {
    DECLARE_MATRIX(a);
    FOR_EACH (number, n) lengths[number] = open_row(a, number).length;
}

// A work-item per entry.
KERNEL void read_columns(MATRIX, global index_t* to) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, size, row_offsets)
        to[entry] = column_at(a, open_row(a, number), entry - row_offsets[number]);
}
)CL"};
}
