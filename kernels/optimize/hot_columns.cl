#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file hot_columns{
.text = R"CL(
#line 6 "kernels/optimize/hot_columns.cl"
// Finds the most used columns, and numbers them apart. A work-item per element.
//
// Hot columns gain only in local memory. The H100's L1 cache does not keep them, with or without
// hints, and a hint against caching the cold ones also drops them from L2.

KERNEL void count_uses(ulong n, ulong spacing, global const index_t* columns, global uint* uses) {
    FOR_EACH (i, n) atomic_inc(uses + columns[i * spacing]);
}

KERNEL void flag_hot(ulong n, global const uint* uses, uint least, global index_t* flags) {
    FOR_EACH (column, n) flags[column] = uses[column] >= least;
}

// `places` is the scan of those flags.
KERNEL void renumber_hot(ulong n, global const index_t* restrict columns, ulong cols,
                         global const index_t* restrict places, global index_t* restrict to) {
    FOR_EACH (entry, n) {
        const index_t column = columns[entry], place = places[column];
        to[entry] = places[column + 1] != place ? cols + place : column;
    }
}
)CL"};
}
