#pragma once
#include "../../formats/readers/reader.cl"
#include "../../opencl/reciprocal.cl"
#include "nodes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_pivot{
.needs = {reader, reciprocal, trsv_nodes},
.text = R"CL(
#line 10 "kernels/operations/triangular/pivot.cl"
// The reciprocal of the diagonal entry in a node's `row`. One that is not stored is zero.
INLINE value_t inverse_pivot(matrix_t a, row_t row, node_t node, bool is_upper) {
    // Unless the row is in pieces, the pivot lies next to the run, if anywhere: just before an
    // upper one (NO_INDEX is -1), and just after a lower one.
    index_t k = node.run.begin - a.row_offsets[node.row] + (is_upper ? NO_INDEX : node.run.length);
    if (node.kind != WHOLE_ROW) k = find_column(a, row, node.row);
    const bool is_stored = k < row.length && column_at(a, row, k) == node.row;
    return reciprocal(is_stored ? a.values[slot_at(a, row, k)] : ZERO);
}
)CL"};
}
