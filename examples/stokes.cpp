// Stokes flow in a closed square, on a staggered grid. MINRES solves the saddle point, with
// multigrid on the velocities' block and the identity on the pressures'.
#include "models/triplets.hpp"

#include <iostream>
#include <numbers>

namespace scl = sparsecl;
using std::numbers::pi;

namespace box {

constexpr int n = 64; // cells along an edge
constexpr int velocities = 2 * n * (n - 1);
constexpr int pressures = n * n;
constexpr double h = 1.0 / n;

/// The equations are multiplied by h^2 and the pressure by h, so that all entries are near 1.
struct flow_problem {
    models::triplets<double> terms;
    std::vector<double> force = std::vector<double>(velocities + pressures);
    std::vector<double> exact = std::vector<double>(velocities);

    /// The velocity along `axis` on face i of line j of cells, or -1 on a wall.
    static int face(int axis, int i, int j) {
        return i == 0 || i == n || j < 0 || j == n ? -1 : (axis * n + j) * (n - 1) + i - 1;
    }

    void add_momentum(int axis, int i, int j) {
        const int own = face(axis, i, j);
        terms.connect(own, face(axis, i + 1, j), 1);
        terms.connect(own, face(axis, i, j + 1),
                      j == n - 1 ? 2 : 1); // that wall is half a cell away
        if (i == 1) terms.connect(own, -1, 1);
        if (j == 0) terms.connect(own, -1, 2);
        for (const int side : {-1, 0}) {
            const int cell = velocities + (axis == 0 ? j * n + i + side : (i + side) * n + j);
            terms.add(own, cell, 2 * side + 1);
            terms.add(cell, own, 2 * side + 1);
        }

        // A vortex, with the pressure cos(pi x) cos(pi y).
        const double along = pi * i * h;
        const double across = pi * (j + 0.5) * h;
        const double swirl = (axis == 0 ? 1 : -1) * std::sin(2 * across);
        const auto at = static_cast<std::size_t>(own);
        exact[at] = swirl * std::pow(std::sin(along), 2);
        force[at] = h * h * pi *
                    (4 * pi * exact[at] - 2 * pi * swirl * std::cos(2 * along) -
                     std::sin(along) * std::cos(across));
    }
};

} // namespace box

int main() try {
    using namespace box;
    flow_problem flow;
    for (int axis = 0; axis < 2; ++axis)
        for (int j = 0; j < n; ++j)
            for (int i = 1; i < n; ++i) flow.add_momentum(axis, i, j);

    const scl::context ctx;
    const auto a = flow.terms.sum(ctx, velocities + pressures);
    const scl::amg viscous(scl::submatrix(a, 0, 0, velocities, velocities));
    const auto by_blocks = [&](const scl::vector<double>& r, scl::vector<double>& z) {
        viscous(r.view(0, velocities), z.view(0, velocities));
        scl::copy(r.view(velocities, pressures), z.view(velocities, pressures));
    };

    // A constant pressure drives nothing.
    scl::dense_matrix<double> constant_pressure(ctx, a.rows(), 1);
    scl::fill(constant_pressure.column(0).view(velocities, pressures), 1);

    scl::vector<double> x(ctx, a.rows());
    const scl::solve_report report =
        scl::minres(a, scl::vector(ctx, flow.force), x, by_blocks,
                    {.null_space = scl::null_space(constant_pressure)});
    scl::vector error(ctx, flow.exact);
    scl::axpby(-1, x.view(0, velocities), 1, error);
    std::cout << "iterations: " << report.iterations << "\nerror: " << scl::norm_inf(error) << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
