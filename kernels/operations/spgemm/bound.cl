#pragma once
#include "../../formats/readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_bound{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/operations/spgemm/bound.cl"
// A row of C is at least as long as each row of B that goes into it: a work-item per entry of A.
// `lengths` starts as zeros. Rows of B under `least` are ignored.
KERNEL void bound_rows(MATRIX, global const index_t* b_offsets, ulong least,
                       global index_t* lengths) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, size, row_offsets) {
        const index_t named = column_at(a, open_row(a, number), entry - row_offsets[number]);
        const ulong length = b_offsets[named + 1] - b_offsets[named];
        if (length >= least)
            atomic_max((global uint*)(lengths + number), (uint)min(length, (ulong)UINT_MAX));
    }
}
)CL"};
}
