#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file ell_lengths{
.text = R"CL(
#line 6 "kernels/formats/ell.cl"
// The lengths of ELL's rows, whose padding comes last: a work-item per row. `layout` has the width
// and the pitch, and `tail_offsets`, if any, the row offsets of HYB's other entries.
KERNEL void measure_rows(ulong n, ulong2 layout, global const index_t* restrict columns,
                         global const index_t* restrict tail_offsets,
                         global index_t* restrict lengths) {
    FOR_EACH (row, n) {
        index_t low = 0, high = layout.s0;
        // Most rows are full, so the last slot is looked at first.
        for (index_t middle = high - 1; low < high; middle = low + (high - low) / 2) {
            if (columns[middle * layout.s1 + row] != NO_INDEX)
                low = middle + 1;
            else
                high = middle;
        }
        lengths[row] = low + (tail_offsets ? tail_offsets[row + 1] - tail_offsets[row] : 0);
    }
}
)CL"};
}
