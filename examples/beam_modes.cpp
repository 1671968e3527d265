// The lowest natural frequencies of a slender cantilever, beside those of beam theory. Its section
// is square, so each bending mode comes twice.
#include "models/beam.hpp"

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    const models::beam beam{.cells_along = 120, .cells_across = 4};
    const scl::dense_matrix coordinates(ctx, beam.coordinates());
    const auto modes = scl::eigenpairs(beam.stiffness(ctx), beam.mass(ctx), {.count = 6},
                                       scl::problem_data<double>{.coordinates = &coordinates});

    // Euler and Bernoulli: omega = (root / L)^2 sqrt(E I / (rho A)), where cos(root) cosh(root) =
    // -1.
    constexpr std::array roots{1.87510407, 4.69409113, 7.85475744};
    constexpr double length = 30;
    double error = 0;
    for (std::size_t j = 0; j < modes.values.size(); ++j) {
        const double omega = std::sqrt(modes.values[j]);
        const double theory = std::pow(roots.at(j / 2) / length, 2) / std::sqrt(12.0);
        std::cout << "mode " << j + 1 << ": omega = " << omega << ", in beam theory " << theory
                  << '\n';
        error = std::max(error, std::abs(omega / theory - 1));
    }
    std::cout << "iterations: " << modes.iterations << "\nerror: " << error << '\n';
    return modes.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
