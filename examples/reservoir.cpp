// A Newton step of a reservoir simulator, with the cpr preconditioner. The right side is made from
// a known update.
#include "models/waterflood.hpp"

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    const auto a = models::waterflood(ctx, 40, 9);
    const std::vector<double> update = models::noise(a.rows());
    scl::vector<double> b(ctx, a.rows());
    scl::multiply(a, scl::vector(ctx, update), b);

    scl::vector<double> x(ctx, a.rows());
    const scl::solve_report report = scl::bicgstab(a, b, x, scl::cpr(a, 2), {.tolerance = 1e-10});

    scl::vector error(ctx, update);
    const double size = scl::norm_inf(error);
    scl::axpby(-1, x, 1, error);
    std::cout << "iterations: " << report.iterations << "\nerror: " << scl::norm_inf(error) / size
              << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
