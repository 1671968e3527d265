// Linear triangles on a jittered mesh of the square [-1, 1]^2, whose rim is held at zero.
#pragma once

#include "grids.hpp"

namespace test {

using point = std::array<double, 2>;

struct transport {
    int cells;
    double diffusion;
    std::function<point(point)> wind = [](point) { return point{}; };
    /// Moves each node.
    std::function<point(point)> warp = [](point at) { return at; };

    /// With streamline upwinding (SUPG), and a source of 1.
    [[nodiscard]] linear_problem by_elements() const {
        random numbers(3);
        std::vector<point> nodes;
        for (int node = 0; node < (cells + 1) * (cells + 1); ++node) {
            const auto jittered = [&](int steps) {
                const double shift = static_cast<double>(numbers.below(401)) / 1000 - 0.2;
                return 2 * (steps + (steps % cells == 0 ? 0 : shift)) / cells - 1;
            };
            nodes.push_back(warp({jittered(node % (cells + 1)), jittered(node / (cells + 1))}));
        }
        std::vector<scl::detail::triplet<double, int>> entries;
        for (int cell = 0; cell < cells * cells; ++cell) {
            const int first = cell / cells * (cells + 1) + cell % cells;
            std::array round{first, first + 1, first + cells + 2, first + cells + 1};
            std::rotate(round.begin(), round.begin() + numbers.below(2), round.end());
            add_triangle(nodes, {round[0], round[1], round[2]}, entries);
            add_triangle(nodes, {round[2], round[3], round[0]}, entries);
        }
        return finished(entries);
    }

    /// By upwind differences on the even grid.
    [[nodiscard]] linear_problem by_differences() const {
        std::vector<scl::detail::triplet<double, int>> entries;
        const double h = 2.0 / cells;
        for (int node = 0; node < (cells + 1) * (cells + 1); ++node) {
            const int row = unknown(node);
            const int line = node / (cells + 1);
            const point w = wind({node % (cells + 1) * h - 1, line * h - 1});
            for (std::size_t axis = 0; axis < 2 && row >= 0; ++axis)
                for (const int side : {-1, 1}) {
                    const double pull = diffusion + h * std::max(-side * w[axis], 0.0);
                    const int column = unknown(node + side * (axis == 0 ? 1 : cells + 1));
                    entries.push_back({row, row, pull});
                    if (column >= 0) entries.push_back({row, column, -pull});
                }
        }
        return finished(entries);
    }

private:
    /// -1 on the rim.
    [[nodiscard]] int unknown(int node) const {
        const int i = node % (cells + 1);
        const int j = node / (cells + 1);
        return i % cells == 0 || j % cells == 0 ? -1 : (j - 1) * (cells - 1) + i - 1;
    }

    [[nodiscard]] linear_problem
    finished(const std::vector<scl::detail::triplet<double, int>>& entries) const {
        const auto n = static_cast<std::size_t>(cells - 1) * static_cast<std::size_t>(cells - 1);
        return {scl::detail::assemble(n, n, entries), std::vector(n, 1.0)};
    }

    void add_triangle(const std::vector<point>& nodes, const std::array<int, 3>& corners,
                      std::vector<scl::detail::triplet<double, int>>& entries) const {
        const auto at = [&](std::size_t k) {
            return nodes[static_cast<std::size_t>(corners[k % 3])];
        };
        const auto dot = [](point a, point b) { return a[0] * b[0] + a[1] * b[1]; };
        const double twice_area = (at(1)[0] - at(0)[0]) * (at(2)[1] - at(0)[1]) -
                                  (at(2)[0] - at(0)[0]) * (at(1)[1] - at(0)[1]);
        const auto slope = [&](std::size_t k) {
            return point{(at(k + 1)[1] - at(k + 2)[1]) / twice_area,
                         (at(k + 2)[0] - at(k + 1)[0]) / twice_area};
        };
        const point w =
            wind({(at(0)[0] + at(1)[0] + at(2)[0]) / 3, (at(0)[1] + at(1)[1] + at(2)[1]) / 3});
        const double speed = std::sqrt(dot(w, w)) + 1e-30;
        const double tau = std::max(std::sqrt(twice_area) / 2 - diffusion / speed, 0.0) / speed;
        for (std::size_t i = 0; i < 3; ++i)
            for (std::size_t j = 0; j < 3; ++j)
                if (unknown(corners[i]) >= 0 && unknown(corners[j]) >= 0)
                    entries.push_back(
                        {unknown(corners[i]), unknown(corners[j]),
                         twice_area / 2 *
                             (diffusion * dot(slope(i), slope(j)) +
                              (1.0 / 3 + tau * dot(w, slope(i))) * dot(w, slope(j)))});
    }
};

/// That of the double-glazing problem.
inline point circling_wind(point at) {
    return {2 * at[1] * (1 - at[0] * at[0]), -2 * at[0] * (1 - at[1] * at[1])};
}

} // namespace test
