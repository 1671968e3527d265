// Solves A x = 1 for the symmetric positive definite matrix in a Matrix Market file.
#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace scl = sparsecl;

int main(int argc, char** argv) try {
    const scl::context ctx;
    const scl::csr_matrix a(ctx, scl::read_matrix_market<double>(argc > 1 ? argv[1] : "a.mtx"));
    const scl::vector<double> b(ctx, std::vector(a.rows(), 1.0));
    scl::vector<double> x(ctx, a.cols());

    const scl::solve_report report = scl::cg(a, b, x, scl::jacobi(a), {.tolerance = 1e-8});

    std::cout << to_string(report.status) << " after " << report.iterations << " iterations on "
              << ctx.device().name << ", residual " << report.residual << '\n';
    return report.converged() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
