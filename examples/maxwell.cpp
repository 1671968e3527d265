// An electric field in a conducting cube, by edge elements. The ams preconditioner takes the
// discrete gradient and the nodes' coordinates.
#include "models/cavity.hpp"

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    const models::cavity box(20, 1e-2);
    const auto a = box.matrix(ctx);
    const scl::ams m(a, box.gradient(ctx), scl::dense_matrix(ctx, box.nodes));

    scl::vector<double> x(ctx, a.rows());
    const scl::solve_report report = scl::cg(a, scl::vector(ctx, box.force), x, m);

    scl::vector error(ctx, box.exact);
    const double size = scl::norm_inf(error);
    scl::axpby(-1, x, 1, error);
    std::cout << "iterations: " << report.iterations << "\nerror: " << scl::norm_inf(error) / size
              << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
