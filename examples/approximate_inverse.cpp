// Heat in a cube of two materials, with the fsai preconditioner, which needs no triangular solve.
// The right side is made from known temperatures.
#include "models/diffusion.hpp"

#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    const auto conductivity = [](const auto& cell, std::size_t /*axis*/) {
        return cell[0] < 12 ? 1.0 : 50.0;
    };
    const scl::csr_matrix a(ctx, models::diffusion(24, conductivity).a);
    const std::vector<double> temperatures = models::noise(a.rows());
    scl::vector<double> b(ctx, a.rows());
    scl::multiply(a, scl::vector(ctx, temperatures), b);

    scl::vector<double> x(ctx, a.rows());
    const scl::solve_report report = scl::cg(a, b, x, scl::fsai(a), {.tolerance = 1e-10});

    scl::vector error(ctx, temperatures);
    const double size = scl::norm_inf(error);
    scl::axpby(-1, x, 1, error);
    std::cout << "iterations: " << report.iterations << "\nerror: " << scl::norm_inf(error) / size
              << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
