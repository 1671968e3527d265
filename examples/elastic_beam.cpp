// A cantilever sags under its own weight. Multigrid is told of the motions that cost no energy.
#include "models/beam.hpp"

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    const models::beam beam{.cells_along = 64, .cells_across = 8};
    const auto a = beam.stiffness(ctx);
    const scl::vector load(ctx, beam.own_weight());
    scl::vector<double> displacement(ctx, a.rows());

    const auto modes = scl::rigid_body_modes(scl::dense_matrix(ctx, beam.coordinates()));
    const scl::amg m(a, modes, {.block_size = 3});
    const scl::solve_report report = scl::cg(scl::optimize(a), load, displacement, m);

    // Timoshenko's beam theory, for a unit square section: bending, and then shear.
    const double length = 8;
    const double theory =
        12 * std::pow(length, 4) / 8 + 1.2 * (2 + 2 * beam.poisson_ratio) * length * length / 2;
    const double sag = -displacement.to_host().back();
    std::cout << to_string(m.summary()) << "iterations: " << report.iterations << '\n'
              << "the tip sags by " << sag << ", and in beam theory by " << theory << '\n'
              << "error: " << std::abs(sag / theory - 1) << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
