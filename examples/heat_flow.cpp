// Heat leaves a square plate whose conductivity along x grows with time. Each Crank-Nicolson step
// assembles the matrix on the device and refreshes the multigrid.
#include "models/triplets.hpp"

#include <iostream>
#include <numbers>

namespace scl = sparsecl;
using std::numbers::pi;

namespace plate {

constexpr int n = 63; // inner points along an edge
constexpr std::size_t points = std::size_t{n} * n;
constexpr double h = 1.0 / (n + 1);

/// The terms of the conduction along each axis and of the capacity, each with its factor.
models::triplets<double> terms(double along_x, double along_y, double capacity) {
    const auto point = [](int i, int j) {
        return std::min(i, j) < 0 || std::max(i, j) == n ? -1 : j * n + i;
    };
    models::triplets<double> all;
    for (int line = 0; line < n; ++line) {
        for (int i = 0; i <= n; ++i) {
            all.connect(point(i - 1, line), point(i, line), along_x / (h * h));
            all.connect(point(line, i - 1), point(line, i), along_y / (h * h));
        }
    }
    for (int i = 0; i < n * n; ++i) all.add(i, i, capacity);
    return all;
}

} // namespace plate

int main() try {
    using namespace plate;
    constexpr int steps = 50;
    constexpr double end = 0.05;
    constexpr double dt = end / steps;
    const auto conductivity = [](double t) { return 1 + 40 * t; };

    const scl::context ctx;
    const models::triplets<double> steady = terms(0, dt / 2, 1);
    const scl::assembly_plan plan(points, points, scl::vector(ctx, steady.rows),
                                  scl::vector(ctx, steady.columns));
    const scl::vector fixed(ctx, steady.values);
    const scl::vector changing(ctx, terms(dt / 2, 0, 0).values);
    scl::vector values(ctx, terms(dt / 2, dt / 2, 1).values);
    auto a = plan.assemble(values);
    auto fast = scl::optimize(a);
    scl::amg m(a);

    std::vector<double> start;
    for (int j = 1; j <= n; ++j)
        for (int i = 1; i <= n; ++i) start.push_back(std::sin(pi * i * h) * std::sin(pi * j * h));
    scl::vector u(ctx, start);
    scl::vector midway(ctx, start);

    std::size_t iterations = 0;
    for (int step = 0; step < steps; ++step) {
        scl::copy(fixed, values);
        scl::axpby(conductivity((step + 0.5) * dt), changing, 1, values);
        plan.assemble(values, a);
        fast.refresh(a);
        m.refresh(a);
        const scl::solve_report report = scl::cg(fast, u, midway, m); // from the last step's
        if (!report.converged()) return 1;
        iterations += report.iterations;
        scl::axpby(2, midway, -1, u);
    }

    // The shape stays, and decays at pi^2 times the sum of the two conductivities.
    const double decay = std::exp(-pi * pi * (conductivity(end / 2) + 1) * end);
    scl::axpby(-1, scl::vector(ctx, start), 1 / decay, u);
    std::cout << "iterations: " << iterations << " in " << steps << " steps\n"
              << "error: " << scl::norm_inf(u) << '\n';
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
