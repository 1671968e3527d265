#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file ams{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/coupled/ams.cl"
// The maps from the nodes to the edges, a work-item per edge. They have the gradient's pattern.

// A vector field's integral along an edge is the edge times the mean of its two ends' values. The
// first edge that is not a difference of two finite nodes goes to `failed`.
KERNEL void fill_interpolation(ulong n, NAMED_CSR(g), uint dimensions,
                               global const value_t* coordinates, ulong offset, ulong2 steps,
                               global value_t* pi, global uint* failed) {
    FOR_EACH (edge, n) {
        const index_t begin = g_offsets[edge], end = g_offsets[edge + 1];
        value_t sum = ZERO;
        real_t sizes = 0;
        for (index_t entry = begin; entry < end; ++entry)
            sum += g_values[entry], sizes += magnitude(g_values[entry]);
        bool is_right = magnitude(sum) <= 1e-4f * sizes && isfinite(sizes);
        for (uint axis = 0; axis < dimensions; ++axis) {
            value_t along = ZERO;
            for (index_t entry = begin; entry < end; ++entry)
                along = multiply_add(
                    g_values[entry],
                    coordinates[offset + g_columns[entry] * steps.s0 + axis * steps.s1], along);
            is_right &= isfinite(magnitude(along));
            for (index_t entry = begin; entry < end; ++entry)
                pi[entry * dimensions + axis] =
                    sizes == 0 ? ZERO : along * (magnitude(g_values[entry]) / sizes);
        }
        if (!is_right) atomic_min(failed, (uint)edge);
    }
}

// An edge that depends on no other has a fixed value, and gets no correction.
KERNEL void leave_out_fixed(ulong n, NAMED_CSR(p), uint width, global const real_t* roots,
                            global value_t* kept) {
    FOR_EACH (edge, n)
        for (index_t k = p_offsets[edge] * width; k < p_offsets[edge + 1] * width; ++k)
            kept[k] = roots[edge] == 0 ? ZERO : p_values[k];
}
)CL"};
}
