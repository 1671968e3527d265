#pragma once
#include "csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file csr_statistics{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/csr_statistics.cl"
// Built with 64-bit integers as values.
KERNEL void longest_row(CSR_PATTERN, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    index_t longest = 0;
    FOR_EACH (row, size.s0) longest = max(longest, row_offsets[row + 1] - row_offsets[row]);
    store_partial(sg, MAXIMUM, longest, partials);
}
)CL"};
}
