// The host's half of the analysis: from a pattern and its intended pivots to a tree of fronts.
#pragma once

#include "../opencl/profiling.hpp"
#include "../operations/selection.hpp"
#include "../orderings/compressed_graph.hpp"
#include "scaling.hpp"
#include "shapes.hpp"

namespace sparsecl::detail {

/// In LU, row i takes the place of row partners[i]. Otherwise partners share a vertex.
class symbolic_factors {
public:
    /// Waits.
    symbolic_factors(const csr_pattern& a, const factor_kind& kind, const pivot_choice& pivots,
                     fill_ordering ordering, thread_pool& threads)
        : has_pairs_(kind.sides() == 1 && !pivots.partners.empty()),
          compressed_(graph_for(a, kind, pivots)),
          tree(best_tree(pivots.order, ordering, threads)) {}

    /// The fronts' boundaries, one after the other.
    [[nodiscard]] vertex_list boundaries(thread_pool& threads) const {
        return tree.boundaries(*compressed_.graph, threads);
    }

    /// The unknowns in the order of the pivots.
    [[nodiscard]] vertex_list unknowns() const { return compressed_.rows_in(tree.order); }

private:
    static compressed_graph graph_for(const csr_pattern& a, const factor_kind& kind,
                                      const pivot_choice& pivots) {
        const bool is_matched = !pivots.partners.empty();
        if (is_matched && kind.sides() == 1)
            return compressed_graph(a, vertices_of_pairs(pivots.partners));
        // A given order may part the rows of a supervariable.
        return compressed_graph(is_matched ? with_rows_moved(a, pivots.partners) : a,
                                first_numbers(pivots.order.size()));
    }

    /// What the factorisation takes, roughly, as multiplications.
    [[nodiscard]] double cost_of(const assembly_tree& candidate) const {
        const double level = compressed_.owner().device().is_gpu ? 1e9 : 1e6;
        constexpr double contributed_entry = 200;
        double cost =
            candidate.multiplications + level * static_cast<double>(candidate.level_starts.size());
        for (const front& own : candidate.fronts)
            cost += contributed_entry * static_cast<double>(triangle_entries(own.boundary));
        return cost;
    }

    static csr_pattern with_rows_moved(const csr_pattern& a, const vertex_list& partners) {
        const buffer rows = words_on_device(a.owner(), inverse_of(partners));
        return take_rows({a, a.columns}, {.rows = a.rows, .cols = a.cols, .list = rows}).pattern;
    }

    static vertex_list vertices_of_pairs(const vertex_list& partners) {
        vertex_list of_row(partners.size());
        for (vertex i = 0, next = 0; i < partners.size(); ++i)
            of_row[i] = partners[i] < i ? of_row[partners[i]] : next++;
        return of_row;
    }

    assembly_tree best_tree(const vertex_list& given, fill_ordering ordering,
                            thread_pool& threads) const {
        const auto tree_of = [&](vertex_list order) {
            const profile_scope scope(compressed_.owner(), "tree");
            return assembly_tree(elimination_tree(*compressed_.graph, std::move(order), threads),
                                 has_pairs_);
        };
        if (!given.empty()) return tree_of(vertices_in(given));
        if (ordering == fill_ordering::minimum_degree) return tree_of(compressed_.minimum_degree());
        assembly_tree dissected = tree_of(compressed_.nested_dissection(threads));
        if (ordering == fill_ordering::nested_dissection || !has_hubs()) return dissected;
        assembly_tree greedy = tree_of(compressed_.minimum_degree());
        return std::move(cost_of(greedy) < cost_of(dissected) ? greedy : dissected);
    }

    /// Whether the degrees vary far more than a mesh's do. Such graphs seldom have good separators.
    [[nodiscard]] bool has_hubs() const {
        const host_graph& graph = *compressed_.graph;
        std::array<double, 3> moments{};
        for (vertex v = 0; v < graph.size(); ++v) {
            if (compressed_.is_last[v] != 0) continue;
            const auto degree = static_cast<double>(graph.around(v).size());
            moments = {moments[0] + 1, moments[1] + degree, moments[2] + degree * degree};
        }
        return moments[2] * moments[0] > 2 * moments[1] * moments[1];
    }

    /// A pair goes where its later row would.
    [[nodiscard]] vertex_list vertices_in(const vertex_list& rows) const {
        std::vector<bool> is_placed(compressed_.graph->size());
        vertex_list order;
        for (std::size_t k = rows.size(); k-- > 0;)
            if (const vertex v = compressed_.of_row[rows[k]]; !is_placed[v]) {
                is_placed[v] = true;
                order.push_back(v);
            }
        return {order.rbegin(), order.rend()};
    }

    bool has_pairs_;
    compressed_graph compressed_;

public:
    assembly_tree tree;
};

} // namespace sparsecl::detail
