// A plane wave crosses a square with absorbing walls. The matrix is complex and indefinite, so
// multigrid, in single precision, is set up on a damped version of it.
#include "models/triplets.hpp"

#include <iostream>

namespace scl = sparsecl;
using complex = std::complex<double>;

namespace square {

constexpr int n = 128; // cells along an edge
constexpr std::size_t size = std::size_t{n + 1} * (n + 1);
constexpr double h = 1.0 / n;
constexpr double k = 15;
constexpr complex ik(0, k);
constexpr std::array<double, 2> heading{0.8, 0.6};

/// Finite volumes around the points of the grid, with du/dn - i k u given on the walls.
struct wave_problem {
    explicit wave_problem(complex damping) {
        const auto width = [](int i) { return i == 0 || i == n ? h / 2 : h; };
        for (int own = 0; own < static_cast<int>(size); ++own) {
            const std::array at{own % (n + 1), own / (n + 1)};
            exact.push_back(std::exp(ik * h * (heading[0] * at[0] + heading[1] * at[1])));
            incoming.emplace_back();
            terms.add(own, own, -k * k * damping * width(at[0]) * width(at[1]));
            for (const std::size_t axis : {0U, 1U}) {
                const double side = width(at[1 - axis]);
                if (at[axis] != n) terms.connect(own, own + (axis == 0 ? 1 : n + 1), side / h);
                if (at[axis] % n != 0) continue;
                const double outwards = at[axis] == 0 ? -heading[axis] : heading[axis];
                terms.add(own, own, -ik * side);
                incoming.back() += ik * (outwards - 1) * side * exact.back();
            }
        }
    }

    models::triplets<complex> terms;
    std::vector<complex> exact;
    std::vector<complex> incoming;
};

} // namespace square

int main() try {
    using namespace square;
    const scl::context ctx;
    const wave_problem wave(1);
    const auto a = wave.terms.sum(ctx, size);
    const auto damped = wave_problem({1, 0.5}).terms.sum(ctx, size);
    // The coarsest grid must still resolve the wave.
    const scl::amg m(scl::cast<std::complex<float>>(damped), {.coarsest_rows = 500});

    scl::vector<complex> u(ctx, size);
    const scl::solve_report report =
        scl::fgmres(a, scl::vector(ctx, wave.incoming), u, m, {.restart = 60});
    scl::axpby(-1, scl::vector(ctx, wave.exact), 1, u);
    std::cout << "iterations: " << report.iterations << "\nerror: " << scl::norm_inf(u) << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
