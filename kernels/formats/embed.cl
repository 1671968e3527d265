#pragma once
#include "csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file embed{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/embed.cl"
// Puts the values of a CSR matrix in their places in a larger pattern: a work-item per entry.
KERNEL void embed_values(CSR_MATRIX, global const index_t* restrict all_offsets,
                         global const index_t* restrict all_columns, global value_t* restrict all) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t earliest = all_offsets[row] + (entry - row_offsets[row]);
        const index_t latest = all_offsets[row + 1] - (row_offsets[row + 1] - entry);
        all[first_not_below(all_columns, earliest, latest, columns[entry])] = values[entry];
    }
}
)CL"};
}
