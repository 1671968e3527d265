// Convection and diffusion on a square, -u_xx - u_yy + wind u_x = f, without any matrix: the
// operator adds up shifted views of the vector.
#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace scl = sparsecl;

int main() try {
    constexpr std::size_t n = 63;
    constexpr std::size_t pitch =
        n + 1; // each line ends with a point on the wall, which stays zero
    constexpr std::size_t size = n * pitch;
    constexpr double h = 1.0 / pitch;
    constexpr double wind = 40;

    const auto stencil = [&](const scl::vector<double>& u, scl::vector<double>& y) {
        const auto add_neighbours = [&](std::size_t step, double before, double after) {
            scl::axpby(before, u.view(0, size - step), 1, y.view(step, size - step));
            scl::axpby(after, u.view(step, size - step), 1, y.view(0, size - step));
        };
        scl::axpby(4, u, 0, y);
        add_neighbours(1, -1 - wind * h / 2, -1 + wind * h / 2);
        add_neighbours(pitch, -1, -1);
        scl::fill(y.view(n, n, pitch), 0);
    };

    // Central differences are exact for u = x (1 - x) y (1 - y).
    std::vector<double> exact(size);
    std::vector<double> source(size);
    for (std::size_t j = 0; j < n; ++j) {
        for (std::size_t i = 0; i < n; ++i) {
            const double x = h * static_cast<double>(i + 1);
            const double y = h * static_cast<double>(j + 1);
            exact[j * pitch + i] = x * (1 - x) * y * (1 - y);
            source[j * pitch + i] =
                h * h * (2 * x * (1 - x) + (2 + wind * (1 - 2 * x)) * y * (1 - y));
        }
    }

    const scl::context ctx;
    scl::vector<double> u(ctx, size);
    const scl::solve_report report = scl::idr(stencil, scl::vector(ctx, source), u);
    scl::axpby(-1, scl::vector(ctx, exact), 1, u);
    std::cout << "iterations: " << report.iterations << "\nerror: " << scl::norm_inf(u) << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
