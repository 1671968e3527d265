// How strongly the nodes of a level are tied to each other.
#pragma once

#include "../operations/elementwise.hpp"
#include "../operations/strongest.hpp"
#include "blocks.hpp"
#include "level_matrix.hpp"

namespace sparsecl::detail::multigrid {

/// A tie is strong if it has this share of the strongest. Judging it so, and not beside the
/// diagonal, suits stencils of any size.
inline constexpr double usual_strength = 0.25;

/// |a(i, j)| for each entry, as the scores that strong_entries() and flag_largest() take.
inline csr_arrays magnitudes_of(const csr_arrays& a) {
    csr_arrays scores = scores_for(a.pattern);
    map(a.pattern.owner(), a.program(kernels::amg_scales), "measure_magnitudes", a.pattern.nnz(),
        a.values, scores.values);
    return scores;
}

/// See measure_ties in kernels/amg/scales.cl. `near_null` has one vector.
inline csr_arrays ties_of(const level_matrix& level, const buffer& near_null) {
    csr_arrays ties = scores_for(level.a.pattern);
    for_each_row(level.a, kernels::amg_scales, "measure_ties", level.roots, level.diagonal,
                 near_null, ties.values);
    return ties;
}

/// The same between the nodes of a matrix of blocks, by magnitude.
inline csr_arrays ties_of(const block_matrix& a, const buffer& roots) {
    const csr_pattern& nodes = a.pattern->nodes;
    csr_arrays ties = scores_for(nodes);
    launch(nodes.owner(), a.by_node().program(kernels::amg_block_steps), "measure_block_ties",
           groups_for_each(nodes.owner(), nodes.nnz()), nodes.nnz(),
           static_cast<cl_uint>(a.pattern->height), a.pattern->owners(), a.by_node(), roots,
           ties.values);
    return ties;
}

/// The symmetric graph of ties that go one way. Waits.
inline csr_arrays both_ways(const csr_arrays& ties, const csr_arrays& transposed) {
    return add_matrices(scalar(1.0F), ties, scalar(1.0F), transposed);
}

} // namespace sparsecl::detail::multigrid
