// The reverse Cuthill-McKee order of a symmetric pattern, from a pseudo-peripheral vertex (George
// and Liu, "An implementation of a pseudoperipheral node finder", 1979).
#pragma once

#include "host_matrix.hpp"

#include <algorithm>
#include <span>

namespace sparsecl::detail {

template <class Index>
class cuthill_mckee {
public:
    explicit cuthill_mckee(const host_csr<Index, Index>& graph)
        : graph_(graph), depths_(graph.rows, unseen) {
        for (std::size_t node = 0; node < graph.rows; ++node)
            if (depths_[node] == unseen) add_component(static_cast<Index>(node));
        std::reverse(order.begin(), order.end());
    }

    std::vector<Index> order;

private:
    static constexpr Index unseen = -1;

    Index& depth(Index node) { return depths_[static_cast<std::size_t>(node)]; }

    [[nodiscard]] std::span<const Index> neighbours(Index node) const {
        const Index* const offsets = graph_.row_offsets.data() + node;
        return {graph_.columns.data() + offsets[0], graph_.columns.data() + offsets[1]};
    }

    [[nodiscard]] auto by_degree() const {
        return [this](Index p, Index q) {
            return std::pair(neighbours(p).size(), p) < std::pair(neighbours(q).size(), q);
        };
    }

    /// Searches again from the far end for as long as that makes the search deeper.
    void add_component(Index start) {
        constexpr int most_searches = 8;
        const std::size_t first = order.size();
        search_from(start);
        for (int searches = 1; searches < most_searches; ++searches) {
            const Index reached = depth(order.back());
            start = order.back();
            for (; order.size() > first; order.pop_back()) {
                if (depth(order.back()) == reached)
                    start = std::min(start, order.back(), by_degree());
                depth(order.back()) = unseen;
            }
            search_from(start);
            if (depth(order.back()) == reached) return;
        }
    }

    /// Breadth first, and the neighbours of a vertex by their degrees.
    void search_from(Index start) {
        depth(start) = 0;
        order.push_back(start);
        for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
            const Index node = order[next];
            const std::ptrdiff_t before = std::ssize(order);
            for (const Index other : neighbours(node)) {
                if (depth(other) != unseen) continue;
                depth(other) = depth(node) + 1;
                order.push_back(other);
            }
            std::sort(order.begin() + before, order.end(), by_degree());
        }
    }

    const host_csr<Index, Index>& graph_;
    std::vector<Index> depths_;
};

} // namespace sparsecl::detail
