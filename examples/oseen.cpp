// A vortex in a wind, at a Reynolds number of 100. The schur preconditioner needs only to be told
// where the pressures start.
#include "models/vortex.hpp"

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    const models::vortex flow(64, 100);
    const auto a = flow.matrix(ctx);

    scl::vector<double> x(ctx, a.rows());
    const scl::solve_report report =
        scl::gmres(a, scl::vector(ctx, flow.force), x, scl::schur(a, flow.velocities),
                   {.restart = 100, .null_space = flow.null_space(ctx)});
    std::cout << "iterations: " << report.iterations << "\nerror: " << flow.error(x) << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
