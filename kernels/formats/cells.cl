#pragma once
#include "csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cells{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/cells.cl"
// Finds the square cells that a CSR pattern touches. A cell's first entry, in CSR order, stands for
// it.

// A work-item per entry.
KERNEL void flag_first_entries(CSR_PATTERN, global const index_t* restrict columns, uint side,
                               global index_t* restrict flags) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t left = columns[entry] / side * side, k = entry - row_offsets[row];
        bool is_first = k == 0 || columns[entry - 1] < left;
        for (index_t below = row; is_first && below % side != 0; --below) {
            const index_t begin = row_offsets[below - 1], end = row_offsets[below];
            // In full cells, the row above has it at the same place.
            const bool is_aligned = k < end - begin && columns[begin + k] - left < side;
            const index_t at = is_aligned ? begin + k : first_not_below(columns, begin, end, left);
            is_first = at == end || columns[at] - left >= side;
        }
        flags[entry] = is_first;
    }
}

// From here on, `places` is the scan of those flags. A work-item per row of cells, and one more.
KERNEL void cell_offsets(ulong n, CSR_PATTERN, uint side, global const index_t* places,
                         global index_t* offsets) {
    FOR_EACH (i, n) offsets[i] = places[row_offsets[min(i * side, size.s0)]];
}

// A work-item per cell, given by its first entry, counts the cells to its left.
KERNEL void sort_cells(ulong n, global const index_t* restrict cell_rows,
                       global const index_t* restrict offsets, CSR_PATTERN,
                       global const index_t* restrict columns, uint side,
                       global const index_t* restrict places,
                       global const index_t* restrict first_entries, global index_t* restrict to) {
    FOR_EACH (cell, n) {
        const index_t cell_row = cell_rows[cell];
        const index_t column = columns[first_entries[cell]] / side;
        const index_t end_row = min((ulong)(cell_row + 1) * side, size.s0);
        index_t place = offsets[cell_row];
        for (index_t row = cell_row * side; row < end_row; ++row) {
            const index_t begin = row_offsets[row], end = row_offsets[row + 1];
            if (places[begin] != places[end])
                place +=
                    places[first_not_below(columns, begin, end, column * side)] - places[begin];
        }
        to[place] = column;
    }
}
)CL"};
}
