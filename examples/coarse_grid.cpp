// Builds a 2D Laplacian from a 1D one, and keeps its coarse-grid operator up to date as it changes.
#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    constexpr std::size_t n = 64;

    // On a line: differences of neighbours, their square, and a map from pairs of points to both.
    const auto one = scl::identity_matrix<double>(ctx, n);
    const auto wider = scl::identity_matrix<double>(ctx, n + 2);
    const auto slope = scl::add(1, scl::submatrix(wider, 0, 1, n + 1, n), -1,
                                scl::submatrix(wider, 1, 1, n + 1, n));
    const auto line = scl::multiply(scl::transposed(slope), slope);
    const scl::csr_matrix both(ctx, scl::host_csr<double>{2, 1, {0, 1, 2}, {0, 0}, {1, 1}});
    const auto pairing = scl::kronecker(scl::identity_matrix<double>(ctx, n / 2), both);

    // The same on a square.
    const auto laplacian = scl::add(scl::kronecker(line, one), scl::kronecker(one, line));
    const auto mass = scl::kronecker(one, one);
    const auto p = scl::kronecker(pairing, pairing);
    const auto r = scl::transpose(p);

    // The coarse pattern is found once. Each new time step then costs only the values.
    auto a = scl::add(mass, laplacian);
    const scl::galerkin_plan plan(r, a, p);
    auto coarse = plan.multiply(r, a, p);
    std::cout << a.rows() << " unknowns become " << coarse.rows() << '\n';
    for (const double step : {0.5, 0.25}) {
        a.refresh(scl::add(1, mass, step, laplacian));
        plan.multiply(r, a, p, coarse);
        std::cout << "step " << step << ": the coarse diagonal is "
                  << scl::extract_diagonal(coarse).to_host()[0] << '\n';
    }
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
