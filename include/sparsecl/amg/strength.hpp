// How strongly the nodes of a level are tied to each other.
#pragma once

#include "../operations/galerkin.hpp"
#include "../operations/selection.hpp"
#include "../operations/transposed.hpp"
#include "level_matrix.hpp"
#include "tentative.hpp"

#include SPARSECL_KERNELS(amg/scales.cl)
#include SPARSECL_KERNELS(amg/strength.cl)

namespace sparsecl::detail::multigrid {

/// Sums the blocks of `ties`. Waits.
inline csr_arrays between_nodes(const csr_arrays& ties, std::size_t block) {
    const csr_pattern& pattern = ties.pattern;
    const std::size_t nodes = pattern.rows / block;
    const aggregates alone{buffer::scratch(pattern.owner(), pattern.index(), nodes), nodes};
    map(pattern.owner(), list_program(pattern.index()), "count_up", nodes, alone.of_nodes);
    const csr_arrays in_node =
        spread(alone, block, candidates::constants(pattern, ties.values.type(), 1), {});
    return spgemm::galerkin(transpose(in_node, transpose_pattern(in_node.pattern)).reader(),
                            ties.reader(), in_node.reader());
}

/// Graphs of nodes, with weights in float. See kernels/amg/strength.cl.
struct node_graphs {
    /// Waits.
    node_graphs(const level_matrix& level, std::size_t block, const buffer& only_vector,
                double share)
        : ties{level.a.pattern,
               buffer::scratch(level.a.pattern.owner(), tag_of<float>, level.a.pattern.nnz())} {
        for_each_row(level.a, kernels::amg_scales, "measure_ties", level.roots, level.diagonal,
                     only_vector, ties.values);
        if (block != 1) ties = between_nodes(ties, block);
        const buffer strongest =
            buffer::scratch(ties.pattern.owner(), tag_of<float>, ties.pattern.rows);
        places = flags_for(ties.pattern);
        for_each_row(ties, kernels::amg_strength, "find_strongest", strongest);
        for_each_row(ties, kernels::amg_strength, "flag_strong", scalar(static_cast<float>(share)),
                     strongest, places);
        strong = keep_flagged(ties, places);
    }

    csr_arrays ties;
    /// With the diagonal.
    csr_arrays strong;
    /// Where each entry of `ties` is in `strong`, if the next one's place differs.
    buffer places;
};

} // namespace sparsecl::detail::multigrid
