#pragma once
#include "csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file sell_slices{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/sell.cl"
// Sorts rows by length within windows, and measures slices of rows.

// Keys that put long rows first.
KERNEL void shortfalls(ulong n, global const index_t* row_offsets, ulong longest,
                       global index_t* keys) {
    FOR_EACH (row, n) keys[row] = longest - (row_offsets[row + 1] - row_offsets[row]);
}

KERNEL void windows(ulong n, global const index_t* rows, ulong window, global index_t* keys) {
    FOR_EACH (place, n) keys[place] = rows[place] / (index_t)window;
}

KERNEL void places_of_rows(ulong n, global const index_t* rows, global index_t* places) {
    FOR_EACH (place, n) places[rows[place]] = place;
}

// A work-item per slice finds its longest row, in units of `unit` entries. `rows`, if given, has
// the row at each place.
KERNEL void slice_widths(ulong n, CSR_PATTERN, ulong height, global const index_t* rows, ulong unit,
                         global index_t* widths) {
    FOR_EACH (slice, n) {
        index_t width = 0;
        for (ulong place = slice * height; place < min((slice + 1) * height, size.s0); ++place) {
            const index_t row = rows ? rows[place] : place;
            width = max(width, row_offsets[row + 1] - row_offsets[row]);
        }
        widths[slice] = (width + unit - 1) / unit;
    }
}
)CL"};
}
