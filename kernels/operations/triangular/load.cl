#pragma once
#include "pivot.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_load{
.needs = {trsv_pivot},
.text = R"CL(
#line 8 "kernels/operations/triangular/load.cl"
// Copies a triangle's values into its slices, from a matrix of any format.

// A work-item per node. `failure` starts as all ones, and gets the first row whose pivot will not
// do.
KERNEL void invert_pivots(ulong n, MATRIX, global const node_t* nodes, uint is_upper, real_t weight,
                          uint needs_positive, global value_t* inverses, global uint* failure) {
    DECLARE_MATRIX(a);
    FOR_EACH (i, n) {
        const node_t node = nodes[i];
        const value_t inverse = inverse_pivot(a, open_row(a, node.row), node, is_upper) * weight;
        inverses[i] = node.kind == PIECE ? from_real(1) : inverse;
        if (!is_usable(inverse) || (needs_positive && real_part(inverse) <= 0))
            atomic_min(failure, (uint)node.row);
    }
}

// A lane for each of a slice's.
KERNEL void load_slices(ulong n, MATRIX, uint pack, global const slice_t* restrict slices,
                        global const node_t* restrict nodes, global value_t* restrict laid_out) {
    DECLARE_MATRIX(a);
    FOR_EACH (i, n) {
        const sub_group_t sg = {i % LANES};
        const slice_t slice = slices[i / LANES];
        if (sg.lane >= lanes_of(slice)) continue;
        const node_t node = nodes[own_node(sg, slice)];
        const row_t row = open_row(a, node.row);
        const index_t skipped = node.run.begin - row_offsets[node.row];
        FOR_EACH_SLOT (slot, k, slice, pack) {
            // A piece's result is its sum with the sign turned, which its join turns back.
            laid_out[slot] = k >= node.run.length ? ZERO
                             : node.kind == JOIN  ? from_real(-1)
                                                  : values[slot_at(a, row, skipped + k)];
        }
    }
}
)CL"};
}
