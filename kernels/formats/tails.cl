#pragma once
#include "csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file tails{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/tails.cl"
// Copies the last entries of some rows to a list of their own, from `start` on, or back. The
// pattern is the list's. A work-item per entry.
KERNEL void copy_tails(CSR_PATTERN, global const index_t* restrict all_offsets, uint back,
                       global value_t* restrict all, global value_t* restrict list, ulong start) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t place = all_offsets[row + 1] - (row_offsets[row + 1] - entry);
        if (back)
            all[place] = list[start + entry];
        else
            list[start + entry] = all[place];
    }
}
)CL"};
}
