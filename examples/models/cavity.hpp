// curl curl E + sigma E = f in a conducting unit cube, on Yee's grid: the edge elements of cubes,
// with lumped masses. An unknown is E's integral along an edge.
#pragma once

#include "triplets.hpp"

#include <numbers>

namespace models {

/// The answer is E = (sin pi y sin pi z, sin pi z sin pi x, sin pi x sin pi y).
class cavity {
public:
    /// `cells` lie along an edge of the cube.
    cavity(int cells, double sigma)
        : nodes{static_cast<std::size_t>(std::pow(cells + 1, 3)),
                3,
                {},
                sparsecl::layout::row_major},
          force(static_cast<std::size_t>(3 * cells * (cells - 1) * (cells - 1))),
          exact(force.size()), n_(cells) {
        for (int number = 0; number < static_cast<int>(nodes.rows); ++number) {
            const point at{number % (n_ + 1), number / (n_ + 1) % (n_ + 1),
                           number / (n_ + 1) / (n_ + 1)};
            for (std::size_t axis = 0; axis < 3; ++axis) {
                nodes.values.push_back(at[axis] / static_cast<double>(n_));
                add_face(at, axis);
                if (edge(at, axis) >= 0) add_edge(at, axis, sigma);
            }
        }
    }

    [[nodiscard]] sparsecl::csr_matrix<double> matrix(const sparsecl::context& ctx) const {
        return terms_.sum(ctx, force.size());
    }

    /// An edge's row has -1 at its first node, and 1 at its second.
    [[nodiscard]] sparsecl::csr_matrix<double> gradient(const sparsecl::context& ctx) const {
        return ends_.sum(ctx, force.size(), nodes.rows);
    }

    sparsecl::host_dense<double> nodes;
    std::vector<double> force;
    std::vector<double> exact;

private:
    using point = std::array<int, 3>;

    static point next(point at, std::size_t axis) { return ++at[axis], at; }
    [[nodiscard]] int node(const point& at) const {
        return (at[2] * (n_ + 1) + at[1]) * (n_ + 1) + at[0];
    }

    /// The edge that leaves a node along an axis, or -1 if it lies in the wall or outside.
    [[nodiscard]] int edge(const point& at, std::size_t axis) const {
        const int j = at[(axis + 1) % 3];
        const int k = at[(axis + 2) % 3];
        if (at[axis] >= n_ || std::min(j, k) == 0 || std::max(j, k) >= n_) return -1;
        return ((static_cast<int>(axis) * (n_ - 1) + k - 1) * (n_ - 1) + j - 1) * n_ + at[axis];
    }

    /// The square of the circulation round the face that starts at a node, across an axis.
    void add_face(const point& at, std::size_t axis) {
        const std::size_t u = (axis + 1) % 3;
        const std::size_t v = (axis + 2) % 3;
        if (at[u] == n_ || at[v] == n_) return;
        const std::array round{edge(at, u), edge(next(at, u), v), edge(next(at, v), u),
                               edge(at, v)};
        for (std::size_t i = 0; i < 4; ++i)
            for (std::size_t j = 0; j < 4; ++j)
                if (round[i] >= 0 && round[j] >= 0)
                    terms_.add(round[i], round[j], i / 2 == j / 2 ? n_ * n_ : -n_ * n_);
    }

    void add_edge(const point& at, std::size_t axis, double sigma) {
        using std::numbers::pi;
        const int own = edge(at, axis);
        terms_.add(own, own, sigma);
        ends_.add(own, node(at), -1);
        ends_.add(own, node(next(at, axis)), 1);
        const auto place = static_cast<std::size_t>(own);
        exact[place] =
            std::sin(pi * at[(axis + 1) % 3] / n_) * std::sin(pi * at[(axis + 2) % 3] / n_) / n_;
        force[place] = (2 * pi * pi + sigma) * exact[place];
    }

    int n_;
    triplets<double> terms_;
    triplets<double> ends_;
};

} // namespace models
