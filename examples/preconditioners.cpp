// Solves with a triangle, and then compares preconditioners on a Poisson problem that changes.
#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    scl::csr_matrix a(ctx, scl::model_problem<double>("poisson2d:64"));
    const scl::vector<double> ones(ctx, std::vector(a.rows(), 1.0));
    scl::vector<double> b(ctx, a.rows());
    scl::vector<double> x(ctx, a.rows());

    // The solver takes its triangle from the whole matrix.
    const scl::triangular_solver lower(a, scl::triangle::lower);
    scl::multiply(scl::lower_triangle(a), ones, b);
    lower.solve(b, x);
    std::cout << "the triangle gives back " << x.to_host().back() << '\n';

    const auto compare = [&](const char* name, const auto& m) {
        scl::fill(x, 0);
        std::cout << name << ": " << scl::cg(a, ones, x, m).iterations << " iterations\n";
    };
    scl::ic0 cholesky(a);
    compare("Jacobi", scl::jacobi(a));
    compare("Chebyshev", scl::chebyshev(a));
    compare("SSOR", scl::ssor(a, {.weight = 1.8}));
    compare("IC(0)", cholesky);
    compare("IC(0) by colours", scl::ic0(a, {.multicolour = true}));

    // New values in the same pattern need no new analysis.
    a.refresh(scl::add(a, scl::identity_matrix<double>(ctx, a.rows())));
    cholesky.refresh(a);
    compare("IC(0) with a mass term", cholesky);
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
