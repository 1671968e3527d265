// Slow flow in a closed square, on a staggered grid, with a force whose answer is known: a vortex,
// with the pressure cos(pi x) cos(pi y).
#pragma once

#include "triplets.hpp"

#include <numbers>

namespace models {

/// -div grad u + wind du/dx + grad p = f and div u = 0, with the velocities first. The equations
/// are multiplied by h^2 and the pressure by h, so that all entries are near 1.
class vortex {
public:
    /// `cells` lie along an edge.
    explicit vortex(int cells, double wind = 0)
        : velocities(static_cast<std::size_t>(2 * cells * (cells - 1))),
          pressures(static_cast<std::size_t>(cells * cells)), force(velocities + pressures),
          exact(velocities), n_(cells), wind_(wind) {
        for (int axis = 0; axis < 2; ++axis)
            for (int j = 0; j < n_; ++j)
                for (int i = 1; i < n_; ++i) add_momentum(axis, i, j), add_force(axis, i, j);
    }

    [[nodiscard]] sparsecl::csr_matrix<double> matrix(const sparsecl::context& ctx) const {
        return terms_.sum(ctx, velocities + pressures);
    }

    /// A constant pressure drives nothing.
    [[nodiscard]] sparsecl::null_space null_space(const sparsecl::context& ctx) const {
        sparsecl::dense_matrix<double> constant(ctx, velocities + pressures, 1);
        sparsecl::fill(constant.column(0).view(velocities, pressures), 1);
        return sparsecl::null_space(constant);
    }

    /// The largest among the velocities.
    [[nodiscard]] double error(const sparsecl::vector<double>& x) const {
        sparsecl::vector difference(x.context(), exact);
        sparsecl::axpby(-1, x.view(0, velocities), 1, difference);
        return sparsecl::norm_inf(difference);
    }

    std::size_t velocities;
    std::size_t pressures;
    std::vector<double> force;
    std::vector<double> exact;

private:
    /// The velocity along `axis` on face i of line j of cells, or -1 on a wall.
    [[nodiscard]] int face(int axis, int i, int j) const {
        return i == 0 || i == n_ || j < 0 || j == n_ ? -1 : (axis * n_ + j) * (n_ - 1) + i - 1;
    }

    void add_momentum(int axis, int i, int j) {
        const int own = face(axis, i, j);
        terms_.connect(own, face(axis, i + 1, j), 1);
        // The walls beside a line are half a cell away.
        terms_.connect(own, face(axis, i, j + 1), j == n_ - 1 ? 2 : 1);
        if (i == 1) terms_.connect(own, -1, 1);
        if (j == 0) terms_.connect(own, -1, 2);
        for (const int side : {-1, 0}) {
            const int cell = static_cast<int>(velocities) +
                             (axis == 0 ? j * n_ + i + side : (i + side) * n_ + j);
            terms_.add(own, cell, 2 * side + 1);
            terms_.add(cell, own, 2 * side + 1);
        }
        for (const int side : {-1, 1}) { // central differences along x
            const int other = axis == 0 ? face(0, i + side, j) : face(1, i, j + side);
            const double weight = side * wind_ / 2 / n_;
            if (other >= 0) terms_.add(own, other, weight);
            if (other < 0 && axis == 1) terms_.add(own, own, -weight);
        }
    }

    void add_force(int axis, int i, int j) {
        using std::numbers::pi;
        const double along = pi * i / n_;
        const double across = pi * (j + 0.5) / n_;
        const double swirl = (axis == 0 ? 1 : -1) * std::sin(2 * across);
        const double square = std::pow(std::sin(along), 2);
        const double slope =
            axis == 0 ? swirl * std::sin(2 * along) : -2 * std::cos(2 * across) * square;
        const auto at = static_cast<std::size_t>(face(axis, i, j));
        exact[at] = swirl * square;
        force[at] = pi / n_ / n_ *
                    (4 * pi * exact[at] - 2 * pi * swirl * std::cos(2 * along) + wind_ * slope -
                     std::sin(along) * std::cos(across));
    }

    int n_;
    double wind_;
    triplets<double> terms_;
};

} // namespace models
