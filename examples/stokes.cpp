// Stokes flow in a closed square, on a staggered grid. MINRES solves the saddle point, with a
// preconditioner of our own: multigrid on the velocities' block and the identity on the pressures'.
#include "models/vortex.hpp"

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    const models::vortex flow(64);
    const std::size_t split = flow.velocities;
    const auto a = flow.matrix(ctx);
    const scl::amg viscous(scl::submatrix(a, 0, 0, split, split));
    const auto by_blocks = [&](const scl::vector<double>& r, scl::vector<double>& z) {
        viscous(r.view(0, split), z.view(0, split));
        scl::copy(r.view(split, flow.pressures), z.view(split, flow.pressures));
    };

    scl::vector<double> x(ctx, a.rows());
    const scl::solve_report report = scl::minres(a, scl::vector(ctx, flow.force), x, by_blocks,
                                                 {.null_space = flow.null_space(ctx)});
    std::cout << "iterations: " << report.iterations << "\nerror: " << flow.error(x) << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
