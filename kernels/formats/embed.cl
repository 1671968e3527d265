#pragma once
#include "readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file embed{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/embed.cl"
// Puts the values of a CSR matrix in their places in a larger pattern: a work-item per entry.
// `values` gets them in CSR order, whatever the format in which that pattern is read.
KERNEL void embed_values(NAMED_CSR(from), MATRIX) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, from_size, from_offsets) {
        const row_t row = open_row(a, number);
        const index_t earliest = entry - from_offsets[number];
        const index_t latest = row.length - (from_offsets[number + 1] - entry);
        values[row_offsets[number] + first_from(a, row, earliest, latest, from_columns[entry])] =
            from_values[entry];
    }
}
)CL"};
}
