#pragma once
#include "readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file to_dense{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/to_dense.cl"
// A work-item per entry. `steps` are the distances between the rows and between the columns.
KERNEL void write_dense(MATRIX, ulong offset, ulong2 steps, global value_t* dense) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, size, row_offsets) {
        const row_t row = open_row(a, number);
        const index_t k = entry - row_offsets[number];
        dense[offset + number * steps.s0 + column_at(a, row, k) * steps.s1] =
            values[slot_at(a, row, k)];
    }
}
)CL"};
}
