// Connected components by hooking and shortcutting trees (Zhang, Azad and Hu, "FastSV: a
// distributed-memory connected component algorithm with fast convergence", 2020).
#pragma once

#include "../opencl/profiling.hpp"
#include "../operations/extraction.hpp"
#include "../operations/spgemm.hpp"
#include "indexing.hpp"
#include "matrix_operations.hpp"
#include "products.hpp"

namespace sparsecl {

template <index_value Index>
struct components_result {
    /// For each vertex, the least one of its component.
    vector<Index> labels;
    std::size_t count;
};

/// Of the undirected graph with an edge for each stored entry. Waits.
template <detail::sparse_format A>
[[nodiscard]] components_result<detail::index_of<A>> connected_components(const A& a) {
    using index = detail::index_of<A>;
    detail::require_square(a.rows(), a.cols(), "finding components");
    if (detail::has_added_zeros(a)) return connected_components(without_added_zeros(a));
    const profile_scope scope(a.context(), "components");
    const detail::csr_pattern lent = detail::lend_pattern(a);
    const std::size_t n = a.rows();
    const semiring min_second(monoids::min(), ops::second());

    vector<index> least(a.context(), n);
    vector<index> parents = map(ops::index(), least);
    vector<index> grandparents = parents.clone();
    for (bool has_changed = true; has_changed;) {
        multiply(min_second, a, grandparents, least);
        if (!has_symmetric_pattern(a)) {
            const vector<index> ahead = least.clone();
            multiply(semirings::min_first(), grandparents, a, least);
            least = elementwise_union(ops::min(), least, ahead);
        }
        // A vertex with a neighbour in a lower tree hooks its parent there, and itself.
        const auto lowered = accumulate(ops::min(), least, grandparents, -1);
        accumulate(ops::min(), scatter(monoids::min(), lowered, parents, n), parents);
        parents = elementwise_union(ops::min(), parents, grandparents);
        has_changed = accumulate(ops::min(), gather(parents, parents), grandparents, -1).nnz() +
                          lowered.nnz() !=
                      0;
    }
    const std::size_t roots = count({"root", "x == i"}, grandparents);
    return {std::move(grandparents), roots};
}

} // namespace sparsecl
