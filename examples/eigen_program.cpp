// An Eigen program that runs on the GPU once its solver's type has another namespace.
#include <sparsecl/interop/eigen.hpp>

#include <iostream>

int main() try {
    // -u'' = 2 with u(0) = u(1) = 0, whose solution is t (1 - t).
    constexpr int n = 199;
    constexpr double h = 1.0 / (n + 1);
    Eigen::SparseMatrix<double> a(n, n);
    for (int i = 0; i < n; ++i) {
        a.insert(i, i) = 2 / (h * h);
        if (i > 0) a.insert(i, i - 1) = -1 / (h * h);
    }

    // It was Eigen::ConjugateGradient.
    sparsecl::eigen::ConjugateGradient<Eigen::SparseMatrix<double>> solver;
    solver.setTolerance(1e-10);
    solver.compute(a);
    const Eigen::VectorXd u = solver.solve(Eigen::VectorXd::Constant(n, 2));

    std::cout << "iterations: " << solver.iterations() << "\nerror: " << std::abs(u[n / 2] - 0.25)
              << '\n';
    return solver.info() == Eigen::Success ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
