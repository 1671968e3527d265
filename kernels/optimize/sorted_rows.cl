#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file sorted_rows{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/optimize/sorted_rows.cl"
// Moves columns or values between a matrix and a copy of it that has row i at `places[i]`.

// A work-item per row.
KERNEL void place_lengths(ulong n, global const index_t* row_offsets, global const index_t* places,
                          global index_t* lengths) {
    FOR_EACH (row, n) lengths[places[row]] = row_offsets[row + 1] - row_offsets[row];
}

// For a copy whose columns are `renumbered` too: a work-item per entry finds where that goes, by
// counting the smaller columns of its row.
KERNEL void find_targets(CSR_PATTERN, global const index_t* restrict places,
                         global const index_t* restrict sorted_offsets,
                         global const index_t* restrict renumbered,
                         global index_t* restrict targets) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        index_t target = sorted_offsets[places[row]];
        for (index_t k = row_offsets[row]; k < row_offsets[row + 1]; ++k)
            target += renumbered[k] < renumbered[entry];
        targets[entry] = target;
    }
}

// A work-item per entry. `back` goes from the copy to the matrix. Without `targets`, a row's
// entries keep their order.
KERNEL void move_entries(CSR_PATTERN, global const index_t* restrict places,
                         global const index_t* restrict sorted_offsets,
                         global const index_t* restrict targets, uint back,
                         global const value_t* restrict from, global value_t* restrict to) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t sorted =
            targets ? targets[entry] : sorted_offsets[places[row]] + (entry - row_offsets[row]);
        to[back ? entry : sorted] = from[back ? sorted : entry];
    }
}
)CL"};
}
