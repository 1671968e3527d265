#pragma once
#include "../amg/blocks.cl"
#include "../preconditioners/apply_blocks.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cpr{
.needs = {amg_blocks, apply_blocks},
.text = R"CL(
#line 9 "kernels/coupled/cpr.cl"
// The decoupling of a matrix of full square blocks by the inverses D^-1 of its diagonal ones.

// D^-1 A, a work-item per entry. The rows of a cell are equally long.
KERNEL void decouple(CSR_MATRIX, uint side, global const value_t* restrict inverses,
                     global value_t* restrict decoupled) {
    const ulong rows = size.s0;
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t first = row / side * side, place = entry - row_offsets[row];
        value_t sum = ZERO;
        for (uint j = 0; j < side; ++j)
            sum = multiply_add(ELEMENT(row, j), values[row_offsets[first + j] + place], sum);
        decoupled[entry] = sum;
    }
}

// A cell's pressure equation is its row of D^-1 A, scaled so that the largest weight of a given
// equation in it is 1. That keeps the matrix nearly symmetric. A work-item per cell.
KERNEL void take_pressures(ulong n, uint side, uint pressure, global const value_t* inverses,
                           NAMED_CSR(a), global value_t* scales, global value_t* pressures) {
    const ulong rows = n * side;
    FOR_EACH (cell, n) {
        real_t largest = 0;
        for (uint j = 0; j < side; ++j)
            largest = fmax(largest, magnitude(ELEMENT(cell * side + pressure, j)));
        scales[cell] = from_real(1 / largest);
        const span_t span = SPAN(a, cell);
        for (index_t block = span.first; block < span.first + span.count; ++block)
            pressures[block] =
                a_values[block_row(span, block, pressure, side, side) + pressure] / largest;
    }
}
)CL"};
}
