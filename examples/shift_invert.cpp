// The vibration of a square membrane that is nearest to a given frequency. One factorisation of the
// shifted matrix serves every step of inverse iteration, and its inertia says which mode that is.
#include <sparsecl/sparsecl.hpp>

#include <iostream>
#include <numbers>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    const scl::csr_matrix a(ctx, scl::model_problem<double>("poisson2d:100"));
    constexpr double shift = 0.0173;
    const scl::ldlt factors(scl::add(1.0, a, -shift, scl::identity_matrix<double>(ctx, a.rows())));
    std::cout << to_string(factors.summary()) << '\n'
              << "modes below the shift: " << factors.inertia().negative << '\n';

    scl::vector<double> mode(ctx, std::vector(a.rows(), 1.0));
    scl::vector<double> next(ctx, a.rows());
    double eigenvalue = 0;
    int iterations = 0;
    for (double before = 1; std::abs(eigenvalue - before) > 1e-14; ++iterations) {
        if (!factors.solve(mode, next).converged()) return 1;
        const double length = scl::norm2(next);
        before = std::exchange(eigenvalue, shift + scl::dot(mode, next) / (length * length));
        scl::axpby(1 / length, next, 0, mode);
    }

    // It has three half waves each way.
    const double exact = 4 - 4 * std::cos(3 * std::numbers::pi / 101);
    std::cout << "iterations: " << iterations << "\nerror: " << std::abs(eigenvalue - exact)
              << '\n';
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
